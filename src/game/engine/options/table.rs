//! The one table of options, which both protocols and the documentation are made from.

use std::path::Path;
#[cfg(feature = "tune")]
use std::sync::LazyLock;
use std::time::Duration;

use super::spec::{OfferedIn, OptionKind, OptionSpec};
use crate::game::endgame::Tablebase;
use crate::game::engine::resources::Engine;
use crate::game::engine::settings::{DEFAULT_ELO, DEFAULT_HASH_MEGABYTES};
use crate::game::eval::nnue::Network;
use crate::game::opening::Book;
#[cfg(feature = "tune")]
use crate::game::search::{TUNABLES, Tunable};
use crate::game::skill::{Level, Rating};

/// A spin whose value needs only to be stored.
macro_rules! stored_spin {
    ($default:expr, $min:expr, $max:expr, $field:ident = |$value:ident| $stored:expr) => {
        OptionKind::Spin {
            default: $default,
            min: $min,
            max: $max,
            names: &[],
            set: &|engine, $value| {
                engine.settings.$field = $stored;
                Ok(())
            },
        }
    };
}

pub static OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "Hash",
        offered: OfferedIn::Uci,
        kind: OptionKind::Spin {
            default: DEFAULT_HASH_MEGABYTES as i64,
            min: 1,
            max: 1 << 18,
            names: &[],
            set: &|engine, megabytes| Ok(engine.resize_tt(megabytes as usize)?),
        },
        help: "The size of the transposition table, in MB.",
    },
    OptionSpec {
        name: "Threads",
        offered: OfferedIn::Uci,
        kind: OptionKind::Spin {
            default: 1,
            min: 1,
            max: 256,
            names: &[],
            set: &|engine, count| Ok(engine.set_threads(count as usize)?),
        },
        help: "Search threads.",
    },
    OptionSpec {
        name: "Ponder",
        offered: OfferedIn::Uci,
        kind: OptionKind::Check { default: false, set: |_, _| {} },
        help: "Tells the GUI that it may send `go ponder`.",
    },
    OptionSpec {
        name: "Level",
        offered: OfferedIn::Both,
        kind: OptionKind::Spin {
            default: Level::FULL.0 as i64,
            min: 0,
            max: Level::FULL.0 as i64,
            names: &Level::NAMES,
            set: &|engine, number| {
                engine.set_level(Level(number as u16));
                Ok(())
            },
        },
        help: "Playing strength, while `UCI_LimitStrength` is off. Analysis ignores it.",
    },
    OptionSpec {
        name: "UCI_LimitStrength",
        offered: OfferedIn::Both,
        kind: OptionKind::Check {
            default: false,
            set: |settings, on| settings.limits_strength = on,
        },
        help: "Take the level from `UCI_Elo` instead of `Level`.",
    },
    OptionSpec {
        name: "UCI_Elo",
        offered: OfferedIn::Both,
        kind: stored_spin!(
            DEFAULT_ELO.0 as i64,
            Rating::MIN.0 as i64,
            Rating::MAX.0 as i64,
            rated_level = |elo| Level(elo as u16)
        ),
        help: "Play like a person of this Lichess rating, while `UCI_LimitStrength` is on.",
    },
    OptionSpec {
        name: "MatchOpponent",
        offered: OfferedIn::Both,
        kind: OptionKind::Check {
            default: false,
            set: |settings, on| settings.matches_opponent = on,
        },
        help: "Play at the opponent's rating whenever the client gives it, whatever else is set.",
    },
    OptionSpec {
        name: "UCI_Opponent",
        offered: OfferedIn::Uci,
        kind: OptionKind::Text(|settings, text| {
            let rating = text.split_whitespace().nth(1).and_then(|word| word.parse().ok());
            settings.opponents_rating = rating.filter(|&rating| rating > 0).map(Rating);
        }),
        help: "The opponent's title, rating, kind and name, which the client sends.",
    },
    OptionSpec {
        name: "HumanPace",
        offered: OfferedIn::Both,
        kind: OptionKind::Check {
            default: false,
            set: |settings, on| settings.has_human_pace = on,
        },
        help: "A level takes as long over a move as a person might. `engine play` turns it on in a terminal.",
    },
    OptionSpec {
        name: "MultiPV",
        offered: OfferedIn::Both,
        kind: stored_spin!(1, 1, 256, multi_pv = |lines| lines as usize),
        help: "How many best lines to search and show.",
    },
    OptionSpec {
        name: "Move Overhead",
        offered: OfferedIn::Both,
        kind: stored_spin!(10, 0, 10_000, overhead = |millis| Duration::from_millis(millis as u64)),
        help: "Milliseconds kept back on each move for the GUI and the network.",
    },
    OptionSpec {
        name: "Evaluator",
        offered: OfferedIn::Both,
        kind: OptionKind::Combo {
            choices: &["network", "classic"],
            set: |engine, choice| engine.use_classic(choice == 1),
        },
        help: "The neural network, or the explainable sum of classic terms. Levels ignore it.",
    },
    OptionSpec {
        name: "EvalFile",
        offered: OfferedIn::Both,
        kind: OptionKind::Path {
            is_folder: false,
            set: |engine, path| {
                Ok(engine.set_network(path.map(Path::new).map(Network::load).transpose()?)?)
            },
        },
        help: "A network file to use instead of the embedded one. Levels ignore it.",
    },
    OptionSpec {
        name: "OwnBook",
        offered: OfferedIn::Both,
        kind: OptionKind::Check { default: true, set: |settings, on| settings.uses_book = on },
        help: "Play from `BookFile`, or else from the built-in repertoire.",
    },
    OptionSpec {
        name: "BookFile",
        offered: OfferedIn::Both,
        kind: OptionKind::Path {
            is_folder: false,
            set: |engine, path| {
                engine.book = path.map(Path::new).map(Book::load).transpose()?;
                Ok(())
            },
        },
        help: "A Polyglot opening book of up to 1 GB, which is read into memory.",
    },
    OptionSpec {
        name: "BookDepth",
        offered: OfferedIn::Both,
        kind: stored_spin!(255, 0, 255, book_depth = |moves| moves as u32),
        help: "The last move number at which the book is used.",
    },
    OptionSpec {
        name: "SyzygyPath",
        offered: OfferedIn::Both,
        kind: OptionKind::Path {
            is_folder: true,
            set: |engine, folders| {
                engine.tablebase = folders.map(Tablebase::open).transpose()?;
                Ok(())
            },
        },
        help: "Folders of Syzygy tables, separated by `:` (`;` on Windows). The files must not change while in use.",
    },
    OptionSpec {
        name: "Seed",
        offered: OfferedIn::Both,
        kind: stored_spin!(0, 0, i32::MAX as i64, seed = |seed| seed as u64),
        help: "Makes book moves, levels and `random` repeatable. With 0, each game draws its own.",
    },
    OptionSpec {
        name: "Resign",
        offered: OfferedIn::Xboard,
        kind: OptionKind::Check { default: false, set: |settings, on| settings.resigns = on },
        help: "Resign lost games. `engine play` turns it on.",
    },
    OptionSpec {
        name: "ResignScore",
        offered: OfferedIn::Xboard,
        kind: stored_spin!(700, 100, 9000, resign_centipawns = |centipawns| centipawns as i32),
        help: "How many centipawns behind a game counts as lost.",
    },
    OptionSpec {
        name: "UCI_AnalyseMode",
        offered: OfferedIn::Uci,
        kind: OptionKind::Check { default: false, set: |settings, on| settings.is_analysing = on },
        help: "Every search is an analysis: at full strength, and without a book.",
    },
    OptionSpec {
        name: "UCI_Chess960",
        offered: OfferedIn::Uci,
        kind: OptionKind::Check { default: false, set: |settings, on| settings.is_chess960 = on },
        help: "Chess960: castling is written as king takes rook.",
    },
    OptionSpec {
        name: "UCI_ShowWDL",
        offered: OfferedIn::Uci,
        kind: OptionKind::Check { default: false, set: |settings, on| settings.shows_wdl = on },
        help: "Add the chances of a win, a draw and a loss to each score.",
    },
    OptionSpec {
        name: "Clear Hash",
        offered: OfferedIn::Both,
        kind: OptionKind::Button(Engine::forget),
        help: "Forget all that earlier searches have learnt.",
    },
];

#[cfg(feature = "tune")]
pub static PARAMETERS: LazyLock<Vec<OptionSpec>> = LazyLock::new(|| {
    let spec = |tunable: &'static Tunable| OptionSpec {
        name: tunable.name,
        offered: OfferedIn::Both,
        kind: OptionKind::Spin {
            default: tunable.default.into(),
            min: tunable.min.into(),
            max: tunable.max.into(),
            names: &[],
            set: Box::leak(Box::new(|_: &mut Engine, value| {
                tunable.set(value as i32);
                Ok(())
            })),
        },
        help: "A parameter of the search.",
    };
    TUNABLES.iter().map(spec).collect()
});
