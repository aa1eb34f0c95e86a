//! Seeded random games with notes, saved in many layouts.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rocada::internals::Position;
use rocada::internals::notation::PieceLetters;
use rocada::internals::pgn::{Game, GameReader, Movetext, Note, Turn};

use crate::process::{FROZEN, Sandbox};
use crate::properties::{STARTS, seeded};

const COMMENTS: [&str; 7] = [
    "Good.",
    "One thought.\n\nAnother:\n  - first\n  - second",
    "[%clk 0:04:59] 1-0 (soon); see 1. e4 *",
    "Ольхин – Müller, ½",
    "From\n[Event \"An older game\"]",
    "Rocada: blunder, it says, but I disagree.",
    "100%  sure \\",
];
const RESULTS: [&str; 8] = ["1-0", "0-1", "1/2-1/2", "*", "0-0", "+/-", "1/2-0", "0-1/2"];
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// The random choices that make one turn.
#[derive(Clone, Debug)]
struct TurnChoices {
    mv: Index,
    nag: Option<u8>,
    comment: Option<&'static str>,
    variation: Vec<TurnChoices>,
}

/// The random choices of how a file is formatted.
#[derive(Clone, Debug)]
struct Layout {
    indent: &'static str,
    ending: &'static str,
    between_tokens: &'static str,
    between_games: &'static str,
    dash: &'static str,
    /// Whether marks are written as signs, such as `!?`, rather than as NAGs.
    has_signs: bool,
    has_results: bool,
    introduction: Introduction,
}

/// How the comment that introduces a game is written.
#[derive(Clone, Debug)]
enum Introduction {
    CommentFirst,
    ProseFirst,
    CommentAfterTags,
}

fn line_choices(depth: usize) -> BoxedStrategy<Vec<TurnChoices>> {
    let variation = match depth {
        0 => Just(Vec::new()).boxed(),
        _ => prop_oneof![3 => Just(Vec::new()), 1 => line_choices(depth - 1)].boxed(),
    };
    let nag = prop::option::weighted(0.3, select(&[1, 2, 3, 4, 5, 6, 14, 132][..]));
    let comment = prop::option::weighted(0.3, select(&COMMENTS[..]));
    let choice = (any::<Index>(), nag, comment, variation)
        .prop_map(|(mv, nag, comment, variation)| TurnChoices { mv, nag, comment, variation });
    prop::collection::vec(choice, 0..7).boxed()
}

fn play_out(choices: &[TurnChoices], mut position: Position) -> Movetext {
    let mut line = Movetext::default();
    for choice in choices {
        let moves = position.legal_moves();
        if moves.is_empty() {
            break;
        }
        let variation = play_out(&choice.variation, position.clone());
        let notes = [
            choice.nag.map(Note::Nag),
            choice.comment.map(|text| Note::Comment(text.to_owned())),
            (!variation.turns.is_empty()).then_some(Note::Variation(variation)),
        ];
        let mv = *choice.mv.get(&moves);
        line.turns.push(Turn { mv: Some(mv), notes: notes.into_iter().flatten().collect() });
        position = position.after(mv);
    }
    line
}

fn game() -> impl Strategy<Value = Game> {
    let names = select(&["Ash, A", "O'Elm \"Rook\" \\", "Ólafsson [IS]"][..]);
    (select(&STARTS[..]), line_choices(2), names, select(&RESULTS[..]), any::<bool>()).prop_map(
        |(fen, choices, name, result, is_introduced)| {
            let start = Position::from_fen(fen).unwrap();
            let mut game =
                Game { main: play_out(&choices, start.clone()), start, ..Game::default() };
            if is_introduced {
                game.main.leading_notes.push(Note::Comment("Round two".to_owned()));
            }
            for tag in ["Event", "Site", "Date", "Round", "White", "Black"] {
                game.set_tag(tag, name);
            }
            game.set_tag("Result", result);
            game.set_tag("SetUp", "1");
            game.set_tag("FEN", fen);
            game
        },
    )
}

fn layout() -> impl Strategy<Value = Layout> {
    let pick = |choices: &'static [&'static str]| select(choices);
    let spacing = (
        pick(&["", "  ", "\t"]),
        pick(&["\n", "\r\n", "\r"]),
        pick(&[" ", "  ", "\n", "\n\n"]),
        pick(&["\n\n", "\n\n\n"]),
        pick(&["-", " - ", "–"]),
    );
    (spacing, any::<(bool, bool, Option<bool>)>()).prop_map(|(spacing, style)| {
        let (indent, ending, between_tokens, between_games, dash) = spacing;
        let (has_signs, has_results, braces_before_tags) = style;
        let introduction = match braces_before_tags {
            Some(true) => Introduction::CommentFirst,
            Some(false) => Introduction::ProseFirst,
            None => Introduction::CommentAfterTags,
        };
        Layout {
            indent,
            ending,
            between_tokens,
            between_games,
            dash,
            has_signs,
            has_results,
            introduction,
        }
    })
}

impl Layout {
    fn add_words(&self, line: &Movetext, start: &Position, words: &mut Vec<String>) {
        for (position, turn) in line.walk(start) {
            words.extend([
                position.move_label(),
                turn.san(&position).replace("O-O", "0-0").replace("-O", "-0"),
            ]);
            for note in &turn.notes {
                match note {
                    Note::Nag(nag @ 1..=6) if self.has_signs => {
                        words.last_mut().unwrap().push_str(MARKS[usize::from(*nag) - 1]);
                    }
                    Note::Nag(nag) => words.push(format!("${nag}")),
                    // A comment starts a new line, because that line's indent is taken off its
                    // others.
                    Note::Comment(text) | Note::OwnComment(text) => {
                        words.push(format!("\n{{{text} }}"))
                    }
                    Note::Variation(line) => {
                        words.push("(".to_owned());
                        self.add_words(line, &position, words);
                        words.push(")".to_owned());
                    }
                }
            }
        }
    }

    fn save(&self, games: &[Game]) -> String {
        let mut text = String::new();
        for game in games {
            let mut words = Vec::new();
            if let [Note::Comment(introduction)] = &game.main.leading_notes[..] {
                match self.introduction {
                    Introduction::CommentFirst => text += &format!("{{{introduction}}}\n"),
                    Introduction::ProseFirst => text += &format!("{introduction}\n\n"),
                    Introduction::CommentAfterTags => words.push(format!("{{{introduction}}}")),
                }
            }
            for tag in &game.tags {
                let value = tag.value.replace('\\', "\\\\").replace('"', "\\\"");
                text += &format!("[{} \"{value}\"]\n", tag.name);
            }
            self.add_words(&game.main, &game.start, &mut words);
            let result = game.result();
            let spelt = if result == "+/-" { result } else { result.replace('-', self.dash) };
            if self.has_results {
                words.push(spelt);
            }
            text += &words.join(self.between_tokens);
            text += self.between_games;
        }
        text.lines().flat_map(|line| [self.indent, line, self.ending]).collect()
    }
}

fn read(pgn: &str) -> Vec<Game> {
    let mut games = Vec::new();
    for text in GameReader::new(pgn.as_bytes()) {
        let parsed = text.unwrap().parse(&PieceLetters::ENGLISH).unwrap();
        assert_eq!(parsed.damage, [], "{pgn}");
        games.push(parsed.game);
    }
    games
}

/// Whether all the user's notes are among the `annotated` ones, in their order.
fn keeps_notes(users: &[Note], annotated: &[Note]) -> bool {
    let mut annotated = annotated.iter();
    users.iter().all(|own| {
        annotated.any(|note| match (own, note) {
            (Note::Comment(own), Note::Comment(joined)) => joined.ends_with(own),
            _ => own == note,
        })
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn reading_and_writing_lose_nothing(games in prop::collection::vec(game(), 1..4), layout in layout()) {
        let saved = layout.save(&games);
        prop_assert_eq!(&read(&saved), &games, "{}", saved);
        prop_assert_eq!(read(&games.iter().map(Game::to_string).collect::<String>()), games);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn annotating_keeps_every_note_and_changes_nothing_the_second_time(
        games in prop::collection::vec(game(), 4..8),
        layout in layout(),
    ) {
        let annotate = |pgn: &str| {
            Sandbox::new().run_line(&format!("annotate - --nodes 200 --jobs 1 {FROZEN}"), pgn).stdout
        };
        let once = annotate(&layout.save(&games));
        prop_assert_eq!(&annotate(&once), &once);
        let annotated = read(&once);
        prop_assert_eq!(annotated.len(), games.len());
        for (own, new) in games.iter().zip(&annotated) {
            prop_assert_eq!((&own.tags, own.main.turns.len()), (&new.tags, new.main.turns.len()));
            prop_assert!(keeps_notes(&own.main.leading_notes, &new.main.leading_notes));
            for (own, new) in own.main.turns.iter().zip(&new.main.turns) {
                let marks = new.notes.iter().filter(|note| matches!(note, Note::Nag(1..=6)));
                prop_assert!(own.mv == new.mv && keeps_notes(&own.notes, &new.notes) && marks.count() < 2);
            }
        }
    }
}
