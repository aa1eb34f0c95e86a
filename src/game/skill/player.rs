//! Chooses a level's move, by sampling from the model of people's moves.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::candidates::{Candidate, CandidateSearch, MoveRequest};
use super::level::Rating;
use super::model::PeopleModel;
use super::perceptron::softmax;
use super::{policy, selection, won_endings};
use crate::board::{GameRecord, Move, PieceKind, Position};
use crate::game::reported_score::ReportedScore;
use crate::game::search::PvLine;

/// At the lowest rating, this share of the moves is sampled from the policy without a search.
/// The share falls to zero at the lowest fitted rating.
const MAX_UNSEARCHED_SHARE: f32 = 0.9;
/// For such a move, the policy's logits are multiplied by this.
const UNSEARCHED_SHARPNESS: f32 = 0.5;
/// At the highest rating, a move's logit falls by this for each point of winning chances that the
/// move loses. The penalty falls to zero at the highest fitted rating.
const MAX_LOSS_PENALTY: f32 = 0.25;
/// What is added to the logit of a sound move that carries out a pawn's threat to the queen. Such a
/// threat is hardly ever left standing, so the networks have too few examples to learn it from.
const QUEEN_THREAT_BONUS: f32 = 2.3;
/// A player does not repeat a position if another move scores at least this, in centipawns.
const PLAYABLE: i32 = -150;

/// A level's move, which is the first of the `line`.
pub struct ChosenMove {
    pub line: PvLine,
    /// The score of the best candidate, since the player is unaware of any mistake in the move.
    pub standing: ReportedScore,
    /// How hard the choice is, from 0 for an obvious move to 1.
    pub difficulty: f32,
}

/// Plays as a person of a given rating might.
pub struct HumanLikePlayer {
    pub(super) search: CandidateSearch,
}

impl HumanLikePlayer {
    /// `None` if memory is short.
    pub fn new() -> Option<Self> {
        Some(Self { search: CandidateSearch::new()? })
    }

    pub fn units_per_pawn(&self) -> i32 {
        self.search.evaluator.units_per_pawn()
    }

    /// Chooses among the `moves`, of which there must be at least one.
    pub fn choose(
        &mut self,
        request: &MoveRequest,
        moves: &[Move],
        rng: &mut impl Rng,
    ) -> ChosenMove {
        let MoveRequest { record, rating, .. } = *request;
        let position = record.position();
        let model = PeopleModel::embedded();
        let features = policy::features(record, moves, rating, false, &mut self.search.evaluator);
        let weakness = rating.progress(Rating::LOWEST_FITTED, Rating::MIN);
        let skips_search = rng.random::<f32>() < MAX_UNSEARCHED_SHARE * weakness;
        let sharpness = if skips_search { UNSEARCHED_SHARPNESS } else { 1.0 };
        let logits = model.policy.logits(&features).iter().map(|logit| sharpness * logit).collect();
        let priors: Vec<_> = moves.iter().copied().zip(softmax(logits)).collect();

        let policy_move = *sample(&priors, rng);
        let is_careless = rating <= Rating::HIGHEST_FITTED
            && won_endings::is_careless_stalemate(position, policy_move);
        let candidates = if is_careless {
            Vec::new()
        } else if rng.random::<f32>() < won_endings::best_move_share(position, rating) {
            self.search.best(request, &priors).into_iter().collect()
        } else if skips_search {
            Vec::new()
        } else {
            let mut candidates = self.search.likely_moves(request, &priors);
            let is_safe = |it: &Candidate| !won_endings::is_stalemate(position, it.mv());
            let is_aware = rng.random::<f32>() < won_endings::stalemate_awareness(position, rating);
            if is_aware && candidates.iter().any(is_safe) {
                candidates.retain(is_safe);
            }
            without_needless_repetition(candidates, record)
        };
        let difficulty = 1.0 - priors.iter().map(|&(_, prior)| prior).fold(0.0, f32::max);
        if candidates.is_empty() {
            return self.unsearched(position, policy_move);
        }
        let probabilities = probabilities(model, record, &candidates, rating);
        let weighted: Vec<_> = candidates.iter().zip(probabilities).collect();
        let candidate = *sample(&weighted, rng);
        ChosenMove {
            line: candidate.line.clone(),
            standing: selection::best_score(&candidates),
            difficulty,
        }
    }

    fn unsearched(&mut self, position: &Position, mv: Move) -> ChosenMove {
        let score = self.search.evaluator.evaluate(position, 0);
        let standing = ReportedScore::new(score, self.units_per_pawn());
        ChosenMove { line: PvLine { moves: vec![mv], score, depth: 1 }, standing, difficulty: 0.0 }
    }
}

/// The same position suggests the same move, so a level would go round in circles where people
/// remember that it led nowhere.
fn without_needless_repetition(
    mut candidates: Vec<Candidate>,
    record: &GameRecord,
) -> Vec<Candidate> {
    let is_new = |candidate: &Candidate| {
        let next = record.position().after(candidate.mv()).key();
        record.repeatable_keys().all(|key| key != next)
    };
    let is_playable = |candidate: &Candidate| candidate.score().as_centipawns() >= PLAYABLE;
    if candidates.iter().any(|candidate| is_new(candidate) && is_playable(candidate)) {
        candidates.retain(is_new);
    }
    candidates
}

/// The probability with which each of the `candidates` is played.
fn probabilities(
    model: &PeopleModel,
    record: &GameRecord,
    candidates: &[Candidate],
    rating: Rating,
) -> Vec<f32> {
    // Even a small penalty removes most blunders, so it has to set in slowly.
    let beyond = rating.progress(Rating::HIGHEST_FITTED, Rating::MAX);
    let penalty = MAX_LOSS_PENALTY * beyond * beyond * beyond;
    let buckets: Vec<_> =
        candidates.iter().map(|candidate| selection::loss_bucket(candidate, candidates)).collect();
    let features = selection::features(record.position(), candidates, rating);
    let mut logits = model.selection.logits(&features);
    for ((logit, candidate), &bucket) in logits.iter_mut().zip(candidates).zip(&buckets) {
        *logit -= penalty * selection::loss(candidate, candidates);
        if bucket == 0 && takes_threatened_queen(record, candidate.mv()) {
            *logit += QUEEN_THREAT_BONUS;
        }
    }
    model.biases.apply(&logits, &buckets, rating.as_input())
}

/// Whether a pawn takes the queen that it was just pushed to attack. If the earlier moves are
/// unknown, the attack counts as new.
fn takes_threatened_queen(record: &GameRecord, mv: Move) -> bool {
    let position = record.position();
    let is_new = match record.history() {
        [.., (_, own_last), (_, last)] => own_last.to() == mv.from() && last.to() != mv.to(),
        _ => true,
    };
    let is_pawn = position.moved_piece(mv).kind() == PieceKind::Pawn;
    is_new && is_pawn && position.captured(mv) == Some(PieceKind::Queen)
}

fn sample<'a, T>(weighted: &'a [(T, f32)], rng: &mut impl Rng) -> &'a T {
    let (item, _) = weighted.choose_weighted(rng, |(_, weight)| *weight).unwrap_or(&weighted[0]);
    item
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::super::perceptron::Perceptron;
    use super::*;
    use crate::game::score::Score;

    /// The weights and the scores are made up, so only the arithmetic can change these bits.
    #[test]
    fn probabilities_and_samples_are_the_same_on_every_machine() {
        let position = Position::default();
        let candidate = |(san, prior, centipawns): (&str, f32, [i32; 2])| Candidate {
            prior,
            scores: centipawns.map(ReportedScore::Centipawns).into(),
            line: PvLine {
                moves: vec![position.parse_move(san).unwrap()],
                score: Score::DRAW,
                depth: 2,
            },
        };
        let candidates =
            [("e4", 0.6, [45, 31]), ("a3", 0.3, [-7, 2]), ("g4", 0.1, [12, -140])].map(candidate);
        let features = selection::features(&position, &candidates, Rating(1350));
        // Only so many neurons have weights, whatever the network's width.
        let neurons = 32;
        let weight = |index: usize| (index * 37 % 101) as f32 / 199.0 - 0.25;
        let row = |row: usize| {
            std::array::from_fn(|at| if at < neurons { weight(row * neurons + at) } else { 0.0 })
        };
        let probabilities =
            softmax(Perceptron { rows: (0..64).map(row).collect() }.logits(&features));
        let bits: Vec<_> = probabilities.iter().map(|probability| probability.to_bits()).collect();
        assert_eq!(bits, [1053784535, 1051693663, 1048638410]);

        let weighted: Vec<_> = "abc".chars().zip(probabilities).collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let samples: String = (0..20).map(|_| sample(&weighted, &mut rng)).collect();
        assert_eq!(samples, "cbababcbaacaaaaabbcb");
    }
}
