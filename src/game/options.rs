//! The one table of options, which both protocols and the documentation are made from.

use std::time::Duration;

use thiserror::Error;

use super::Engine;
use super::skill::Level;

pub const DEFAULT_HASH_MEGABYTES: usize = 32;

/// The options that are plain values. Files, threads and the table live in the engine.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub lines: usize,
    pub overhead: Duration,
    pub level: Level,
    pub limits_strength: bool,
    pub elo: i64,
    pub uses_book: bool,
    pub book_depth: u32,
    pub seed: u64,
    pub is_chess960: bool,
    pub shows_wdl: bool,
    pub resigns: bool,
    pub resign_centipawns: i32,
}

impl Settings {
    pub fn playing_level(&self) -> Level {
        if self.limits_strength { Level::nearest_to(self.elo) } else { self.level }
    }
}

/// Why a value was not taken.
type Refusal = String;
type Setter<T> = fn(&mut Engine, T) -> Result<(), Refusal>;

pub enum Kind {
    Check {
        default: bool,
        set: fn(&mut Settings, bool),
    },
    /// A number, for some of whose values `names` has a word.
    Spin {
        default: i64,
        min: i64,
        max: i64,
        names: &'static [(&'static str, u8)],
        set: Setter<i64>,
    },
    /// The first choice is the default.
    Combo {
        choices: &'static [&'static str],
        set: fn(&mut Engine, usize),
    },
    /// A file, or with `is_folder` a list of folders. The default is none.
    Path {
        is_folder: bool,
        set: fn(&mut Engine, Option<&str>) -> Result<(), Refusal>,
    },
    Button(fn(&mut Engine)),
}

/// Which protocols announce an option. Either of them can set any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offered {
    Both,
    /// XBoard has a command for it, or no use.
    Uci,
    Xboard,
}

pub struct Spec {
    /// The name in UCI.
    pub name: &'static str,
    pub offered: Offered,
    pub kind: Kind,
    pub help: &'static str,
}

#[derive(Debug, Error, PartialEq, Eq)]
pub enum OptionError {
    #[error("there is no option {0}")]
    Unknown(String),
    #[error("cannot set {name} to \"{value}\": {reason}")]
    Refused { name: &'static str, value: String, reason: Refusal },
}

/// A spin whose value needs only to be stored.
macro_rules! stored_spin {
    ($default:expr, $min:expr, $max:expr, $field:ident = |$value:ident| $stored:expr) => {
        Kind::Spin {
            default: $default,
            min: $min,
            max: $max,
            names: &[],
            set: |engine, $value| {
                engine.settings.$field = $stored;
                Ok(())
            },
        }
    };
}

pub const OPTIONS: &[Spec] = &[
    Spec {
        name: "Hash",
        offered: Offered::Uci,
        kind: Kind::Spin {
            default: DEFAULT_HASH_MEGABYTES as i64,
            min: 1,
            max: 1 << 18,
            names: &[],
            set: |engine, megabytes| engine.resize_table(megabytes as usize),
        },
        help: "The size of the transposition table, in MB.",
    },
    Spec {
        name: "Threads",
        offered: Offered::Uci,
        kind: Kind::Spin {
            default: 1,
            min: 1,
            max: 256,
            names: &[],
            set: |engine, count| engine.set_threads(count as usize),
        },
        help: "Search threads.",
    },
    Spec {
        name: "Ponder",
        offered: Offered::Uci,
        kind: Kind::Check { default: false, set: |_, _| {} },
        help: "Tells the GUI that it may send `go ponder`.",
    },
    Spec {
        name: "Level",
        offered: Offered::Both,
        kind: Kind::Spin {
            default: Level::FULL.0 as i64,
            min: 0,
            max: Level::FULL.0 as i64,
            names: &Level::NAMES,
            set: |engine, number| {
                engine.set_level(Level(number as u8));
                Ok(())
            },
        },
        help: "Playing strength, as a number or a level's name. Analysis ignores it.",
    },
    Spec {
        name: "UCI_LimitStrength",
        offered: Offered::Both,
        kind: Kind::Check { default: false, set: |settings, on| settings.limits_strength = on },
        help: "Take the level from `UCI_Elo` instead of `Level`.",
    },
    Spec {
        name: "UCI_Elo",
        offered: Offered::Both,
        kind: stored_spin!(1500, Level::MIN_ELO, Level::MAX_ELO, elo = |elo| elo),
        help: "Chooses the level with the nearest measured rating.",
    },
    Spec {
        name: "MultiPV",
        offered: Offered::Both,
        kind: stored_spin!(1, 1, 256, lines = |lines| lines as usize),
        help: "How many best lines to search and show.",
    },
    Spec {
        name: "Move Overhead",
        offered: Offered::Both,
        kind: stored_spin!(10, 0, 10_000, overhead = |millis| Duration::from_millis(millis as u64)),
        help: "Milliseconds kept back on each move for the GUI and the network.",
    },
    Spec {
        name: "Evaluator",
        offered: Offered::Both,
        kind: Kind::Combo {
            choices: &["network", "classic"],
            set: |engine, choice| engine.use_classic(choice == 1),
        },
        help: "The neural network, or the explainable sum of classic terms.",
    },
    Spec {
        name: "EvalFile",
        offered: Offered::Both,
        kind: Kind::Path { is_folder: false, set: Engine::load_network },
        help: "A network file to use instead of the embedded one.",
    },
    Spec {
        name: "OwnBook",
        offered: Offered::Both,
        kind: Kind::Check { default: true, set: |settings, on| settings.uses_book = on },
        help: "Play from `BookFile`, if one is set.",
    },
    Spec {
        name: "BookFile",
        offered: Offered::Both,
        kind: Kind::Path { is_folder: false, set: Engine::load_book },
        help: "A Polyglot opening book of up to 1 GB, which is read into memory.",
    },
    Spec {
        name: "BookDepth",
        offered: Offered::Both,
        kind: stored_spin!(255, 0, 255, book_depth = |moves| moves as u32),
        help: "The last move number at which the book is used.",
    },
    Spec {
        name: "SyzygyPath",
        offered: Offered::Both,
        kind: Kind::Path { is_folder: true, set: Engine::load_tablebase },
        help: "Folders of Syzygy tables, separated by `:` (`;` on Windows). The files must not change while in use.",
    },
    Spec {
        name: "Seed",
        offered: Offered::Both,
        kind: stored_spin!(0, 0, i32::MAX as i64, seed = |seed| seed as u64),
        help: "Makes book moves, levels and `random` repeatable. With 0, each game draws its own.",
    },
    Spec {
        name: "Resign",
        offered: Offered::Xboard,
        kind: Kind::Check { default: false, set: |settings, on| settings.resigns = on },
        help: "Resign lost games.",
    },
    Spec {
        name: "ResignScore",
        offered: Offered::Xboard,
        kind: stored_spin!(700, 100, 9000, resign_centipawns = |centipawns| centipawns as i32),
        help: "How many centipawns behind a game counts as lost.",
    },
    Spec {
        name: "UCI_Chess960",
        offered: Offered::Uci,
        kind: Kind::Check { default: false, set: |settings, on| settings.is_chess960 = on },
        help: "Chess960: castling is written as king takes rook.",
    },
    Spec {
        name: "UCI_ShowWDL",
        offered: Offered::Uci,
        kind: Kind::Check { default: false, set: |settings, on| settings.shows_wdl = on },
        help: "Add the chances of a win, a draw and a loss to each score.",
    },
    Spec {
        name: "Clear Hash",
        offered: Offered::Both,
        kind: Kind::Button(Engine::forget),
        help: "Forget all that earlier searches have learnt.",
    },
];

impl Spec {
    /// Finds an option by its name in either protocol, whatever the case.
    pub(super) fn find(name: &str) -> Result<&'static Self, OptionError> {
        let squeezed: String = name.split_whitespace().collect();
        let found = OPTIONS.iter().find(|spec| spec.compact_name().eq_ignore_ascii_case(&squeezed));
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }

    /// The name in XBoard, where some clients split at spaces.
    pub fn compact_name(&self) -> String {
        self.name.replace(' ', "")
    }

    pub(super) fn set_default(&self, engine: &mut Engine) -> Result<(), Refusal> {
        match self.kind {
            Kind::Check { default, set } => set(&mut engine.settings, default),
            Kind::Spin { default, set, .. } => set(engine, default)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn set(&self, engine: &mut Engine, text: &str) -> Result<(), Refusal> {
        match self.kind {
            Kind::Check { set, .. } => match text.to_ascii_lowercase().as_str() {
                "1" | "true" => set(&mut engine.settings, true),
                "0" | "false" => set(&mut engine.settings, false),
                _ => return Err("it takes true or false, or 1 or 0".to_owned()),
            },
            Kind::Spin { min, max, names, set, .. } => {
                let named = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
                let value = text.parse().ok().filter(|value| (min..=max).contains(value));
                let value = value.or(named.map(|&(_, number)| number.into()));
                set(
                    engine,
                    value.ok_or_else(|| format!("it takes a number from {min} to {max}"))?,
                )?;
            }
            Kind::Combo { choices, set } => {
                let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
                set(engine, choice.ok_or_else(|| format!("it takes {}", choices.join(" or ")))?);
            }
            Kind::Path { set, .. } => {
                let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                set(
                    engine,
                    Some(unquoted.unwrap_or(text)).filter(|path| !["", "<empty>"].contains(path)),
                )?;
            }
            Kind::Button(press) => press(engine),
        }
        Ok(())
    }
}
