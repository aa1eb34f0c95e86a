//! How a good move meets what the opponent would otherwise do.

use super::features::{greatest, hanging, name_on, with_move};
use super::variation::Variation;
use crate::board::{Position, attacks};

/// What the first move of its `own` line does against the first move of the opponent's `line`, if
/// that no longer works.
pub fn against(own: &Variation, line: &Variation) -> Option<String> {
    let position = own.start();
    let mv = own.moves[0];
    let opponent = !position.side_to_move();
    let after = position.after(mv);
    let reply = *line.moves.first()?;
    let passed = with_move(position, opponent)?;
    let is_played_anyway = own.moves.get(1) == Some(&reply);
    if !passed.is_legal(reply) || is_played_anyway || after.in_check() || mv.is_castling() {
        return None;
    }
    let target = reply.to();
    let is_capture = position.piece_at(target).is_some();
    if is_capture && !hanging(position, opponent).has(target) {
        return None;
    }
    let is_safe_now = |square| !hanging(&after, opponent).has(square);
    if mv.to() == reply.from() {
        let is_threat = is_capture && (target == mv.from() || line.winning_part().is_some());
        is_threat.then(|| format!("takes {} first", name_on(position, mv.to())))
    } else if is_capture && mv.from() == target {
        is_safe_now(mv.to()).then(|| format!("moves {} to safety", name_on(position, target)))
    } else if is_capture {
        let defenders = |it: &Position| it.attackers(!opponent, target, it.occupied()).len();
        let verb = if attacks::between(reply.from(), target).has(mv.to()) {
            "shields"
        } else if defenders(&after) > defenders(position) {
            "protects"
        } else {
            return None;
        };
        is_safe_now(target).then(|| format!("{verb} {}", name_on(position, target)))
    } else {
        let fails = !after.is_legal(reply)
            || (passed.see_at_least(reply, 0) && !after.see_at_least(reply, 0));
        // "g6 prevents g6" would only confuse.
        (fails && own.san(0..1) != line.san(0..1)).then(|| format!("prevents {}", line.san(0..1)))
    }
}

/// What the first move of its `own` line does for the most valuable piece that is attacked.
pub fn rescue(own: &Variation) -> Option<String> {
    let position = own.start();
    let opponent = !position.side_to_move();
    let target = greatest(position, hanging(position, opponent))?;
    let passed = with_move(position, opponent)?;
    let capture = passed
        .legal_moves()
        .into_iter()
        .find(|&it| it.to() == target && passed.see_at_least(it, 50))?;
    against(own, &Variation::new(&passed, &[capture]))
}
