//! The assertions of a node do trip.

use super::super::invariants::{assert_legal_line, assert_move_results};
use super::super::node::MoveResults;
use super::*;

#[test]
#[should_panic = "a node off the PV has an open window"]
fn quiescence_refuses_an_open_window_off_the_pv() {
    at(MIDDLEGAME, |searcher, root| {
        searcher.quiesce::<NonPv>(root, Window::FULL, QuiescenceMoves::Captures).unwrap()
    });
}

#[test]
#[should_panic = "a PV node is expected to cut"]
fn a_cut_node_is_refused_on_the_pv() {
    at(MIDDLEGAME, |searcher, root| {
        searcher.search::<Pv>(Node::new(root, Window::FULL, 1, true)).unwrap()
    });
}

#[test]
#[should_panic = "is impossible at ply 0"]
fn no_mate_lies_before_its_node() {
    at(MIDDLEGAME, |searcher, root| {
        let at_entry = searcher.assert_entry::<Pv>(&Node::new(root, Window::FULL, 1, false));
        searcher.assert_exit(at_entry, &Ok(Score::mate_at(0)));
    });
}

#[test]
#[should_panic = "some of its moves were skipped"]
fn no_node_is_lost_before_all_its_moves_are_tried() {
    let position = position(MIDDLEGAME);
    let node = Node::new(&position, Window::null(Score(0)), 1, false);
    let results =
        MoveResults { best_score: Score::mated_at(2), moves_seen: 1, ..MoveResults::new() };
    assert_move_results::<NonPv>(&node, &results);
}

#[test]
#[should_panic = "e2e4 is illegal"]
fn a_line_has_to_be_playable() {
    let start = Position::default();
    assert_legal_line(&start, &[start.parse_move("e4").unwrap(); 2]);
}
