//! From a request to a move: the level, the book, what is known of the ending, and the search.

use std::cmp::Reverse;
use std::thread;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::line::LineBuilder;
use super::resources::Engine;
use crate::board::{GameRecord, Move};
use crate::game::control::SearchControl;
use crate::game::endgame::{self, RootMove, SolvedEnding};
use crate::game::report::{Decision, SearchReport};
use crate::game::request::{Limits, Purpose, SearchRequest, TimeSource};
use crate::game::search::{self, SearchTask};
use crate::game::skill::{
    self, ChosenMove, HumanLikePlayer, Level, MoveRequest, Rating, pace, repertoire,
};

/// A move that may take this long can wait for an ending to be solved.
const TIME_TO_SOLVE: Duration = Duration::from_secs(1);
/// While it waits, a level looks this often whether it has been told to move.
const STOP_LATENCY: Duration = Duration::from_millis(5);
/// Enough to judge a draw offer or to give a hint, in a few hundredths of a second.
const QUICK_LOOK_NODES: u64 = 50_000;

impl Engine {
    /// Chooses a move, and meanwhile tells `on_report` what the search finds.
    pub fn decide(
        &mut self,
        request: &SearchRequest,
        control: &SearchControl,
        on_report: impl FnMut(SearchReport),
    ) -> Decision {
        let mut decision = self.choose(request, control, on_report);
        if self.purpose_of(request).is_playing() {
            decision.warning = decision.warning.or_else(|| self.new_strength_notice());
            self.keep_human_pace(request, &decision, control);
        }
        decision
    }

    fn new_strength_notice(&mut self) -> Option<String> {
        let notice = self.settings.ignored_strength();
        let is_new = notice != self.strength_notice;
        self.strength_notice.clone_from(&notice);
        notice.filter(|_| is_new)
    }

    /// Waits until a person would have moved, or until the search is stopped.
    fn keep_human_pace(
        &self,
        request: &SearchRequest,
        decision: &Decision,
        control: &SearchControl,
    ) {
        let is_paced = self.settings.has_human_pace && self.settings.playing_level() != Level::FULL;
        let Some(mv) = decision.best().filter(|_| is_paced) else { return };
        let time = pace::thinking_time(
            &request.record,
            mv,
            decision.difficulty,
            request.limits.time,
            self.settings.overhead,
            &mut rand::rng(),
        );
        while !control.is_stopped() && control.started().elapsed() < time {
            thread::sleep(time.saturating_sub(control.started().elapsed()).min(STOP_LATENCY));
        }
    }

    fn choose(
        &mut self,
        request: &SearchRequest,
        control: &SearchControl,
        on_report: impl FnMut(SearchReport),
    ) -> Decision {
        let record = &request.record;
        let position = record.position();
        let mut moves = position.legal_moves();
        moves.retain(|mv| !request.excluded.contains(mv));
        if moves.is_empty() {
            return Decision::default();
        }
        // Random choices depend on the seed and the position alone, not on earlier searches.
        let seed = if self.settings.seed == 0 { self.game_seed } else { self.settings.seed };
        let seed = seed ^ position.key() ^ ((record.plies() as u64) << 32);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let purpose = self.purpose_of(request);
        let level = if purpose.is_playing() { self.settings.playing_level() } else { Level::FULL };

        let unsearched = match level {
            Level::RANDOM => skill::random_move(&moves, &mut rng),
            _ if purpose.is_playing() => self.book_move(record, &moves, level, purpose, &mut rng),
            _ => None,
        };
        if let Some(mv) = unsearched {
            log::info!("{mv} is played without a search in {}", position.fen());
            return Decision { moves: vec![mv], ..Decision::default() };
        }
        let decision = match level.rating() {
            Some(rating) => {
                self.play_at_rating(rating, request, &moves, control, &mut rng, on_report)
            }
            None => self.search(request, &moves, control, on_report),
        };
        log::info!(
            "{:?} at {:?} after {} nodes and {:.3?} in {} under {:?}",
            decision.moves,
            decision.score,
            control.nodes(),
            control.started().elapsed(),
            position.fen(),
            request.limits,
        );
        if let Some(warning) = &decision.warning {
            log::warn!("{warning}");
        }
        decision
    }

    /// Each legal move with the share of people of this `rating` who would choose it. `None` if
    /// memory is short.
    pub fn move_shares(&mut self, record: &GameRecord, rating: Rating) -> Option<Vec<(Move, f32)>> {
        self.human_like_player = self.human_like_player.take().or_else(HumanLikePlayer::new);
        Some(self.human_like_player.as_mut()?.move_shares(record, rating))
    }

    /// Like `decide`, but with no reports and no way to stop it early.
    pub fn decide_quietly(&mut self, request: &SearchRequest) -> Decision {
        self.decide(request, &SearchControl::new(Instant::now()), drop)
    }

    /// A short search at full strength, which leaves no trace in the engine.
    pub fn quick_look(&mut self, record: &GameRecord) -> Decision {
        self.decide_quietly(&SearchRequest::new(
            record.clone(),
            Limits::nodes(QUICK_LOOK_NODES),
            Purpose::QuickLook,
        ))
    }

    /// Whether the engine, whose opponent is on move, takes a draw. A limited level goes by its own
    /// score of the position, and not by that of full strength.
    pub fn takes_draw(&mut self, record: &GameRecord) -> bool {
        let level = self.settings.playing_level();
        let position = record.position();
        let request = SearchRequest::new(record.clone(), Limits::default(), Purpose::Play);
        let is_limited = level.rating().is_some() && !self.settings.is_analysing;
        let control = &SearchControl::new(Instant::now());
        let theirs = if is_limited { self.choose(&request, control, drop).score } else { None };
        let theirs = theirs.or_else(|| self.quick_look(record).score);
        theirs.is_some_and(|theirs| level.takes_draw(position, !position.side_to_move(), -theirs))
    }

    /// `UCI_AnalyseMode` turns every request to play into an analysis.
    fn purpose_of(&self, request: &SearchRequest) -> Purpose {
        let is_overruled = self.settings.is_analysing && request.purpose.is_playing();
        if is_overruled { Purpose::Analyse } else { request.purpose }
    }

    fn book_move(
        &self,
        record: &GameRecord,
        moves: &[Move],
        level: Level,
        purpose: Purpose,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<Move> {
        if !self.settings.uses_book || record.position().move_number() > self.settings.book_depth {
            return None;
        }
        let rating = level.rating().map(|rating| repertoire::jitter(rating, rng));
        self.book_for(rating, purpose)?.choose(record, moves, rng)
    }

    /// Plays as a person of this `rating` might.
    fn play_at_rating(
        &mut self,
        rating: Rating,
        request: &SearchRequest,
        moves: &[Move],
        control: &SearchControl,
        rng: &mut Xoshiro256PlusPlus,
        mut on_report: impl FnMut(SearchReport),
    ) -> Decision {
        self.human_like_player = self.human_like_player.take().or_else(HumanLikePlayer::new);
        let Some(human_like_player) = &mut self.human_like_player else {
            let warning = Some("memory is too short for a level, so this move is random".into());
            let moves = skill::random_move(moves, rng).into_iter().collect();
            return Decision { moves, warning, ..Decision::default() };
        };
        let SearchRequest { record, limits, .. } = request;
        let move_request =
            MoveRequest { record, rating, limits, overhead: self.settings.overhead, control };
        let ChosenMove { line, standing, difficulty } =
            human_like_player.choose(&move_request, moves, rng);
        let units_per_pawn = human_like_player.units_per_pawn();
        let mut builder =
            LineBuilder { record: record.clone(), moves: &[], ending: None, units_per_pawn };
        let line = builder.build(&line);
        let moves = line.moves.clone();
        on_report(SearchReport {
            selective_depth: moves.len(),
            lines: vec![line],
            nodes: control.nodes(),
            tablebase_hits: 0,
            hashfull: 0,
            elapsed: control.elapsed(limits.time_source),
            warning: None,
        });
        Decision { moves, score: Some(standing), warning: None, difficulty }
    }

    /// Our own solution of the ending, if there is one. It is waited for only while there is time.
    fn solved_ending(
        &self,
        request: &SearchRequest,
        control: &SearchControl,
    ) -> Option<SolvedEnding> {
        let has_time = || has_time_to_solve(&request.limits, control, self.settings.overhead);
        SolvedEnding::of(request.record.position(), || has_time() && !control.is_stopped())
    }

    /// Ranks the `moves` by the tablebase or by our own solution of the ending, whichever knows
    /// more. The solution is returned too, if it was used.
    fn rank_moves(
        &self,
        request: &SearchRequest,
        moves: &[Move],
        control: &SearchControl,
    ) -> (Option<Vec<RootMove>>, Option<SolvedEnding>) {
        let record = &request.record;
        let tablebase = self.tablebase.as_ref();
        let by_dtz = tablebase.and_then(|it| endgame::rank_by_dtz_tables(it, record, moves));
        let has_distances = by_dtz.is_some();
        let by_tables = by_dtz.or_else(|| endgame::rank_by_wdl_tables(tablebase?, record, moves));
        control.add_tablebase_hits(by_tables.as_ref().map_or(0, Vec::len) as u64);
        // Against a bare king our solution knows more than the tables: the distance to mate.
        if (!has_distances || record.position().bare_king().is_some())
            && let Some(ending) = self.solved_ending(request, control)
        {
            return (Some(endgame::rank_by_solution(&ending, record, moves)), Some(ending));
        }
        (by_tables, None)
    }

    fn search(
        &mut self,
        request: &SearchRequest,
        moves: &[Move],
        control: &SearchControl,
        mut on_report: impl FnMut(SearchReport),
    ) -> Decision {
        let record = &request.record;
        let purpose = self.purpose_of(request);
        let (ranked, ending) = self.rank_moves(request, moves, control);
        let is_settled = ranked.is_some() && record.position().bare_king().is_some();
        let mut moves =
            ranked.unwrap_or_else(|| moves.iter().copied().map(RootMove::unranked).collect());
        moves.sort_by_key(|root_move| Reverse((root_move.rank, !root_move.must_mate)));
        let multi_pv = self.settings.multi_pv;
        if purpose.is_playing() && multi_pv == 1 && moves[0].is_exact_mate() {
            moves.truncate(1);
        }

        let units_per_pawn = self.units_per_pawn();
        let mut builder =
            LineBuilder { record: record.clone(), moves: &moves, ending, units_per_pawn };
        let mut separate_workspace = self.begin_search(purpose);
        let workspace = separate_workspace.as_mut().unwrap_or(&mut self.workspace);
        let task = SearchTask {
            record,
            moves: &moves,
            multi_pv,
            limits: &request.limits,
            avoids_repetition: purpose.is_playing() && endgame::is_mopping_up(record.position()),
            tt: &workspace.tt,
            // Against a bare king, the ranks at the root say it all. Probes in the tree would only
            // find wins that give material away.
            tablebase: self.tablebase.as_ref().filter(|_| !is_settled),
            control,
        };
        let take_damage = || Some(self.tablebase.as_ref()?.take_damage()?.to_string());
        let mut warning = None;
        let pvs = search::search(
            &task,
            workspace.workers.each(),
            &self.helper_threads,
            self.settings.overhead,
            |pvs, selective_depth| {
                // Only the first warning is passed on.
                let new_warning = take_damage().filter(|_| warning.is_none());
                if new_warning.is_some() {
                    warning.clone_from(&new_warning);
                }
                on_report(SearchReport {
                    lines: pvs.iter().map(|pv| builder.build(pv)).collect(),
                    selective_depth,
                    nodes: control.nodes(),
                    tablebase_hits: control.tablebase_hits(),
                    hashfull: task.tt.hashfull(),
                    elapsed: control.elapsed(request.limits.time_source),
                    warning: new_warning,
                });
            },
        );
        let best = pvs.first().map(|pv| builder.build(pv));
        Decision {
            difficulty: 0.0,
            score: best.as_ref().map(|line| builder.position_score(line)),
            moves: best.map_or_else(|| vec![moves[0].mv], |line| line.moves),
            warning: warning.or(take_damage()),
        }
    }
}

/// Whether the move can wait any longer for an ending to be solved. A busy machine may be slow to
/// solve it, so half of the move's time is kept back.
fn has_time_to_solve(limits: &Limits, control: &SearchControl, overhead: Duration) -> bool {
    let (clock_start, time) =
        control.ponder_hit().map_or((control.started(), limits.time), |hit| (hit.at, hit.time));
    let hard_limit = time.map(|time| time.budget(overhead).hard);
    matches!(limits.time_source, TimeSource::Nodes(_))
        || hard_limit.is_none_or(|hard| hard >= TIME_TO_SOLVE && clock_start.elapsed() < hard / 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::request::TimeLimit;

    #[test]
    fn the_wait_for_a_solution_ends_halfway_through_the_moves_time() {
        let control = SearchControl::new(Instant::now() - Duration::from_secs(10));
        let waits = |seconds| {
            has_time_to_solve(&Limits::time(Duration::from_secs(seconds)), &control, Duration::ZERO)
        };
        assert!(waits(3600));
        assert!(!waits(19));
    }

    #[test]
    fn a_ponder_hit_with_little_time_ends_the_wait_for_a_solution() {
        let limits = Limits { is_ponder: true, ..Limits::time(Duration::from_secs(3600)) };
        let control = SearchControl::new(Instant::now());
        assert!(has_time_to_solve(&limits, &control, Duration::ZERO));
        control.hit_ponder(Instant::now(), Some(TimeLimit::PerMove(TIME_TO_SOLVE / 2)));
        assert!(!has_time_to_solve(&limits, &control, Duration::ZERO));
    }
}
