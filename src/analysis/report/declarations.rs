//! `page/data.d.ts` declares the types of the page's data for its script. This test keeps it equal
//! to the Rust types.

use ts_rs::TS;

use super::heading::Heading;
use super::json::Side;
use super::page_data::{Game, GameMove, Mark, Score, Try};
use super::player_data::{Mistake, Player, Repertoires, TreeMove};
use super::step::Step;
use super::user_notes::{Notes, Remark, UserMove};
use crate::analysis::player::study_plan::Weakness;
use crate::analysis::player::tables::{Figure, Members, Row, Table};
use crate::analysis::review::phase::ByPhase;

const DECLARATIONS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/src/analysis/report/page/data.d.ts");

/// After a change to the types, run it once with `UPDATE_TYPES=1` to write the file anew.
#[test]
fn the_script_declares_the_types_that_are_written() {
    let config = &ts_rs::Config::default();
    let declarations = [
        Step::decl(config),
        Score::decl(config),
        Heading::decl(config),
        ByPhase::<f64>::decl(config),
        Side::decl(config),
        Game::decl(config),
        GameMove::decl(config),
        Mark::decl(config),
        Try::decl(config),
        Notes::decl(config),
        Remark::decl(config),
        UserMove::decl(config),
        Player::decl(config),
        Mistake::decl(config),
        Weakness::decl(config),
        Table::decl(config),
        Row::decl(config),
        Figure::decl(config),
        Members::decl(config),
        Repertoires::decl(config),
        TreeMove::decl(config),
    ];
    let lines = declarations.iter().flat_map(|declaration| declaration.lines().chain([""]));
    let lines: Vec<_> = lines.map(str::trim_end).collect();
    let expected = format!(
        "// The test in `declarations.rs` makes this file from the Rust types.\n\n{}",
        lines.join("\n")
    );
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(DECLARATIONS, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(DECLARATIONS).unwrap().replace('\r', ""), expected);
}
