//! Reading Syzygy tablebases.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Neg;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shakmaty::Chess;
use shakmaty_syzygy::{Material, Syzygy, SyzygyError};
use thiserror::Error;

use crate::board::{FIFTY_MOVES, Position};
use crate::formats::files;
use crate::game::interop;
use crate::game::score::{Ply, Score};

#[derive(Debug, Error)]
pub enum TablebaseError {
    #[error("cannot read {}: {}", .0.display(), files::describe(.1))]
    Unreadable(PathBuf, io::Error),
    #[error("{} holds no Syzygy tables", .0.display())]
    Empty(PathBuf),
    #[error("the table {} is damaged", .0.display())]
    Damaged(PathBuf),
}

/// Win, draw or loss (WDL) with perfect play. A cursed win would be one but for the fifty-move
/// rule, and "maybe" is where the tables' rounding hides whether that rule comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss,
    MaybeLoss,
    BlessedLoss,
    Draw,
    CursedWin,
    MaybeWin,
    Win,
}

impl Wdl {
    pub fn score(self, ply: Ply) -> Score {
        match self {
            Self::Win => Score::tablebase_win_at(ply),
            Self::MaybeWin | Self::CursedWin => Score::DRAW + 1,
            Self::Draw => Score::DRAW,
            _ => -(-self).score(ply),
        }
    }

    /// From -2 to 2, as the tables number their results.
    pub fn number(self) -> i32 {
        match self {
            Self::Loss | Self::MaybeLoss => -2,
            Self::BlessedLoss => -1,
            Self::Draw => 0,
            Self::CursedWin => 1,
            Self::MaybeWin | Self::Win => 2,
        }
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::MaybeLoss => Self::MaybeWin,
            Self::BlessedLoss => Self::CursedWin,
            Self::Draw => Self::Draw,
            Self::CursedWin => Self::BlessedLoss,
            Self::MaybeWin => Self::MaybeLoss,
            Self::Win => Self::Loss,
        }
    }
}

/// Distance to zeroing (DTZ): to the next capture, pawn move or mate.
#[derive(Clone, Copy, Debug)]
pub struct Dtz {
    /// Positive in a win, negative in a loss, and zero in a draw.
    pub plies: i32,
    /// Whether the table has rounded the distance, so that it may be one ply longer.
    is_rounded: bool,
}

impl Dtz {
    pub(super) fn exact(plies: i32) -> Self {
        Self { plies, is_rounded: false }
    }

    /// The result for the side to move, with the half-move `clock` as given.
    pub fn result_at(self, clock: u32) -> Wdl {
        let end = self.plies.unsigned_abs().saturating_add(clock);
        let result = match end {
            _ if self.plies == 0 => Wdl::Draw,
            FIFTY_MOVES if self.is_rounded && clock > 0 => Wdl::MaybeWin,
            ..=FIFTY_MOVES => Wdl::Win,
            _ => Wdl::CursedWin,
        };
        if self.plies < 0 { -result } else { result }
    }
}

/// The Syzygy tables that have been opened.
pub struct Tablebase {
    tables: shakmaty_syzygy::Tablebase<Chess>,
    /// The first table that a probe has found damaged since `take_damage` was last called.
    damaged: Mutex<Option<Material>>,
}

impl Tablebase {
    /// Opens the tables in a list of folders, separated as in `PATH`.
    pub fn open(folders: &str) -> Result<Self, TablebaseError> {
        // SAFETY: a mapped file must not change while it is in use. Tables are written once, and
        // the documentation of `SyzygyPath` says so.
        let mut tables = unsafe { shakmaty_syzygy::Tablebase::with_mmap_filesystem() };
        for folder in std::env::split_paths(folders).filter(|folder| folder != Path::new("")) {
            let unreadable = |error| TablebaseError::Unreadable(folder.clone(), error);
            for entry in fs::read_dir(&folder).map_err(unreadable)? {
                add_table(&mut tables, entry.map_err(unreadable)?.path())?;
            }
        }
        if tables.max_pieces() == 0 {
            return Err(TablebaseError::Empty(folders.into()));
        }
        Ok(Self { tables, damaged: Mutex::new(None) })
    }

    /// The result for the side to move, as if the half-move clock were zero.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        let wdl = self.probe(position, |it| self.tables.probe_wdl_after_zeroing(it))?;
        Some(match wdl {
            shakmaty_syzygy::Wdl::Loss => Wdl::Loss,
            shakmaty_syzygy::Wdl::BlessedLoss => Wdl::BlessedLoss,
            shakmaty_syzygy::Wdl::Draw => Wdl::Draw,
            shakmaty_syzygy::Wdl::CursedWin => Wdl::CursedWin,
            shakmaty_syzygy::Wdl::Win => Wdl::Win,
        })
    }

    pub fn dtz(&self, position: &Position) -> Option<Dtz> {
        let dtz = self.probe(position, |it| self.tables.probe_dtz(it))?;
        Some(Dtz { plies: dtz.ignore_rounding().0, is_rounded: dtz.precise().is_none() })
    }

    /// A probe of a damaged table gives no answer, and leaves its error to be taken here.
    pub fn take_damage(&self) -> Option<TablebaseError> {
        let material = self.damaged.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        Some(TablebaseError::Damaged(material.to_string().into()))
    }

    fn probe<T>(
        &self,
        position: &Position,
        read: impl FnOnce(&Chess) -> Result<T, SyzygyError>,
    ) -> Option<T> {
        if position.occupied().len() as usize > self.tables.max_pieces()
            || position.castling_rooks().any()
        {
            return None;
        }
        match read(&interop::to_shakmaty(position)?) {
            Err(SyzygyError::ProbeFailed { material, .. }) => {
                self.damaged.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(material);
                None
            }
            found => found.ok(),
        }
    }
}

/// Adds `path` if it is named as a table, and checks its first bytes and its size.
fn add_table(
    tables: &mut shakmaty_syzygy::Tablebase<Chess>,
    path: PathBuf,
) -> Result<(), TablebaseError> {
    let has_extension = |ext| path.extension().is_some_and(|own| own == ext);
    let kind = [Chess::TBW, Chess::TBZ].into_iter().find(|kind| has_extension(kind.ext));
    let Some(kind) = kind.filter(|_| path.is_file()) else { return Ok(()) };
    let added = tables.add_file(&path);
    // Copying leaves names that are no table's, such as `KRvK (1).rtbw` or `._KRvK.rtbw`.
    if added.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::InvalidInput) {
        return Ok(());
    }
    let mut magic = [0; 4];
    let read = match File::open(&path) {
        Ok(mut file) => file.read_exact(&mut magic),
        Err(error) => return Err(TablebaseError::Unreadable(path, error)),
    };
    let is_sound = read.is_ok() && magic == kind.magic && added.is_ok();
    if is_sound { Ok(()) } else { Err(TablebaseError::Damaged(path)) }
}
