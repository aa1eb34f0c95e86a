//! Syzygy endgame tables: results inside the search, and distances at the root.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use shakmaty::Chess;
use shakmaty_syzygy::{Syzygy, SyzygyError, Wdl};
use thiserror::Error;

use super::foreign;
use super::score::{Ply, Score};
use crate::board::{FIFTY_MOVES, Move, Position, Record};
use crate::formats::files;

#[derive(Debug, Error)]
pub enum TablebaseError {
    #[error("cannot read {}: {}", .0.display(), files::describe(.1))]
    Unreadable(PathBuf, io::Error),
    #[error("{} holds no Syzygy tables", .0.display())]
    Empty(PathBuf),
    #[error("the table {} is damaged", .0.display())]
    Damaged(PathBuf),
}

/// The result of perfect play. A cursed win would be one but for the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loss = -2,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Verdict {
    pub fn score(self, ply: Ply) -> Score {
        match self {
            Self::Loss => -Score::tablebase_win_at(ply),
            Self::BlessedLoss => Score::DRAW - 2,
            Self::Draw => Score::DRAW,
            Self::CursedWin => Score::DRAW + 2,
            Self::Win => Score::tablebase_win_at(ply),
        }
    }
}

/// How good a root move is: by its result, then by winning sooner or losing later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub verdict: Verdict,
    haste: i32,
}

#[derive(Clone, Copy)]
pub struct RankedMove {
    pub mv: Move,
    /// `None` outside the tables.
    pub rank: Option<Rank>,
}

pub struct Tablebase(shakmaty_syzygy::Tablebase<Chess>);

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
        Ok(Self(tables))
    }

    fn covered(&self, position: &Position) -> Option<Chess> {
        let is_small = position.occupied().len() as usize <= self.0.max_pieces();
        (is_small && position.castling_rooks().is_empty()).then(|| foreign::convert(position))?
    }

    /// The result for the side to move, as if the half-move clock were zero.
    pub fn verdict(&self, position: &Position) -> Option<Verdict> {
        Some(match self.0.probe_wdl_after_zeroing(&self.covered(position)?).ok()? {
            Wdl::Loss => Verdict::Loss,
            Wdl::BlessedLoss => Verdict::BlessedLoss,
            Wdl::Draw => Verdict::Draw,
            Wdl::CursedWin => Verdict::CursedWin,
            Wdl::Win => Verdict::Win,
        })
    }

    /// Plies to the next capture, pawn move or mate: positive in a win, negative in a loss, and
    /// zero in a draw. It is `None` without a table, and an error with a damaged one.
    pub fn distance(&self, position: &Position) -> Result<Option<i32>, TablebaseError> {
        match self.covered(position).map(|converted| self.0.probe_dtz(&converted)) {
            Some(Ok(distance)) => Ok(Some(distance.ignore_rounding().0)),
            Some(Err(SyzygyError::ProbeFailed { material, .. })) => {
                Err(TablebaseError::Damaged(material.to_string().into()))
            }
            _ => Ok(None),
        }
    }

    /// Ranks all the `moves`, or none if a table is missing.
    pub fn rank(&self, record: &Record, moves: &mut [RankedMove]) -> Result<(), TablebaseError> {
        if self.covered(record.position()).is_none() {
            return Ok(());
        }
        let ranks = moves.iter().map(|ranked| self.rank_move(record, ranked.mv));
        if let Some(ranks) = ranks.collect::<Result<Option<Vec<_>>, _>>()? {
            moves.iter_mut().zip(ranks).for_each(|(ranked, rank)| ranked.rank = Some(rank));
        }
        Ok(())
    }

    fn rank_move(&self, record: &Record, mv: Move) -> Result<Option<Rank>, TablebaseError> {
        let next = record.position().after(mv);
        let rank = |verdict, haste| Ok(Some(Rank { verdict, haste }));
        let repeats = record.repeatable_keys().filter(|&key| key == next.key()).count() >= 2;
        match next.outcome() {
            Some(outcome) if outcome.winner().is_some() => return rank(Verdict::Win, 1),
            outcome if outcome.is_some() || repeats => return rank(Verdict::Draw, 0),
            _ => {}
        }
        let Some(theirs) = self.distance(&next)? else { return Ok(None) };
        let is_in_time = theirs.unsigned_abs() + next.halfmove_clock() <= FIFTY_MOVES;
        // A capture or pawn move is progress in itself, however long the next phase is.
        let plies = if next.halfmove_clock() == 0 { 0 } else { theirs.abs() };
        match (theirs.signum(), is_in_time) {
            (0, _) => rank(Verdict::Draw, 0),
            (-1, true) => rank(Verdict::Win, -plies),
            (-1, false) => rank(Verdict::CursedWin, -plies),
            (_, false) => rank(Verdict::BlessedLoss, plies),
            (_, true) => rank(Verdict::Loss, plies),
        }
    }
}

/// Adds `path` if it is named as a table, after checking its first bytes and its size.
fn add_table(
    tables: &mut shakmaty_syzygy::Tablebase<Chess>,
    path: PathBuf,
) -> Result<(), TablebaseError> {
    let is_named_so = |ext| path.extension().is_some_and(|own| own == ext);
    // Copies made on macOS leave a hidden `._` file beside each table.
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let kind = [Chess::TBW, Chess::TBZ].into_iter().find(|kind| is_named_so(kind.ext));
    let Some(kind) = kind.filter(|_| !is_hidden && path.is_file()) else { return Ok(()) };
    let mut magic = [0; 4];
    match File::open(&path).map(|mut file| file.read_exact(&mut magic)) {
        Err(error) => Err(TablebaseError::Unreadable(path, error)),
        Ok(Ok(())) if magic == kind.magic && tables.add_file(&path).is_ok() => Ok(()),
        Ok(_) => Err(TablebaseError::Damaged(path)),
    }
}
