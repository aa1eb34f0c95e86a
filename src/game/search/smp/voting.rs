//! Thread voting: a move on which the threads agree is likelier to be right than any one's choice.

use crate::game::search::task::PvLine;

/// What a vote weighs at each depth, before its score is counted.
const BASE_WEIGHT: i32 = 12;

/// The line to play, out of the `main` thread's and those of the `helpers`. A helper that is behind
/// the main thread has a vote, but its own line cannot win. So the reported depth never falls.
pub fn elect<'a>(main: &'a PvLine, helpers: &'a [PvLine]) -> &'a PvLine {
    // The main thread comes last, so that it wins a tie.
    let voters = helpers.iter().chain([main]);
    let lowest = helpers.iter().fold(main.score, |lowest, line| lowest.min(line.score));
    let weight = |line: &PvLine| i64::from((line.score - lowest + BASE_WEIGHT) * line.depth);
    let votes = |line: &PvLine| -> i64 {
        voters.clone().filter(|voter| voter.moves[0] == line.moves[0]).map(weight).sum()
    };
    // A proof needs no votes, whether of a win or of a loss. The shortest one knows most.
    let proof = |line: &PvLine| line.score.is_decisive().then_some(line.score.0.abs());
    let eligible = voters.clone().filter(|line| line.depth >= main.depth);
    eligible.max_by_key(|line| (proof(line), votes(line), line.depth)).unwrap_or(main)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::game::score::Score;

    /// The place of the winner among the `lines`, of which the first is the main thread's.
    fn winner(lines: &[(&str, Score, i32)]) -> usize {
        let line = |&(text, score, depth): &(&str, Score, i32)| PvLine {
            moves: vec![Position::default().parse_move(text).unwrap()],
            score,
            depth,
        };
        let lines: Vec<_> = lines.iter().map(line).collect();
        let elected = elect(&lines[0], &lines[1..]);
        lines.iter().position(|line| std::ptr::eq(line, elected)).unwrap()
    }

    #[test]
    fn depth_score_and_agreement_each_win_a_vote_and_the_main_thread_wins_a_tie() {
        let main = ("e4", Score(20), 15);
        assert_eq!(winner(&[main]), 0);
        assert_eq!(winner(&[main, ("d4", Score(20), 15)]), 0);
        assert_eq!(winner(&[main, ("d4", Score(20), 16)]), 1);
        assert_eq!(winner(&[main, ("d4", Score(30), 15)]), 1);
        assert_eq!(winner(&[main, ("d4", Score(18), 14), ("d4", Score(18), 15)]), 2);
    }

    #[test]
    fn no_line_wins_that_is_shallower_than_the_main_threads() {
        let behind = ("d4", Score(90), 14);
        assert_eq!(winner(&[("e4", Score(20), 15), behind, behind]), 0);
    }

    #[test]
    fn the_shortest_proof_beats_any_majority() {
        let majority = ("e4", Score(900), 15);
        for proven in [Score::mate_at, Score::mated_at, Score::tablebase_win_at] {
            let lines = [majority, majority, ("d4", proven(6), 15), ("c4", proven(8), 17)];
            assert_eq!(winner(&lines), 2);
        }
    }
}
