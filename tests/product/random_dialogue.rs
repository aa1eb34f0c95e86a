//! Seeded random commands: every question gets its answer, and every move is legal.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use crate::process::{Sandbox, count};
use crate::properties::STARTS;

fn random_commands(choices: &str, seed: u64) -> Vec<&str> {
    let choices: Vec<_> = choices.split(';').collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..150).map(|_| *choices.choose(&mut rng).unwrap()).collect()
}

#[test]
fn every_ping_gets_its_pong_whatever_comes_before() {
    let choices = "new;force;go;go;playother;white;black;e4;e5;Nf3;Nc6;O-O;undo;remove;?;ping 1;ping 1;hard;easy;post;\
        draw;result *;hint;bk;analyze;exit;.;exclude all;include e4;edit;#;c;Ke1;variant fischerandom;random;nps 9999;\
        setboard 8/8/8/8/8/8/8/8 w;setboard 7k/8/6K1/8/8/8/8/R7 w;cores 2;option Level=1;option Resign=1;time 0;sd 2";
    for seed in 0..6 {
        let commands = random_commands(choices, seed);
        let script = format!("memory 1;st 0.005;{};ping 2", commands.join(";"));
        let pings = commands.iter().filter(|&&command| command == "ping 1").count();
        let piped = Sandbox::new().run(&[], script.replace(';', "\n")).success();
        assert_eq!(piped.matches("pong 1").count(), pings, "{script}");
        let mut engine = Sandbox::new().start(&[]);
        engine.send(&script);
        assert_eq!(count(&engine.until("pong 2"), "pong 1"), pings, "{script}");
    }
}

#[test]
fn every_go_gets_its_bestmove_whatever_comes_between() {
    let choices = "go depth 3;go infinite;go ponder movetime 2;go nodes 1;go wtime -5 btime 9;go mate 1 depth 2;stop;stop;\
        ponderhit;isready;ucinewgame;position startpos moves e2e4;position fen 7k/6Q1/6K1/8/8/8/8/8 b;position;junk;\
        setoption name MultiPV value 3;setoption name Threads value 2";
    for seed in 0..6 {
        let commands = random_commands(choices, seed);
        let script =
            format!("uci;setoption name Hash value 1;{};go depth 1;uci", commands.join(";"));
        let searches = 1 + commands.iter().filter(|command| command.starts_with("go")).count();
        let piped = Sandbox::new().run(&[], script.replace(';', "\n")).success();
        assert_eq!(piped.matches("bestmove").count(), searches, "{script}");
        let mut engine = Sandbox::new().start(&[]);
        engine.send(&script);
        engine.until("uciok");
        assert_eq!(count(&engine.until("uciok"), "bestmove"), searches, "{script}");
    }
}

/// The game as a client keeps it, by the rules of `shakmaty`.
struct Client {
    positions: Vec<Chess>,
    moves: Vec<String>,
}

impl Client {
    fn at(fen: &str) -> Self {
        let start = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap();
        Self { positions: vec![start], moves: Vec::new() }
    }

    fn position(&self) -> &Chess {
        self.positions.last().unwrap()
    }

    fn random_move(&self, rng: &mut impl Rng) -> Option<String> {
        let moves = self.position().legal_moves();
        Some(moves.choose(rng)?.to_uci(CastlingMode::Chess960).to_string())
    }

    /// The position after the move `text`. Panics if the move is illegal.
    #[track_caller]
    fn after(&self, text: &str) -> Chess {
        let position = self.position();
        let mv = match text.parse::<UciMove>() {
            Ok(coordinates) => coordinates.to_move(position).ok(),
            Err(_) => text.parse::<San>().ok().and_then(|san| san.to_move(position).ok()),
        };
        let mv = mv.unwrap_or_else(|| panic!("{text} is illegal after {:?}", self.moves));
        position.clone().play(mv).unwrap()
    }

    #[track_caller]
    fn play(&mut self, text: &str) {
        self.positions.push(self.after(text));
        self.moves.push(text.to_owned());
    }

    fn take_back(&mut self, plies: usize) {
        if let Some(length) = self.moves.len().checked_sub(plies) {
            self.moves.truncate(length);
            self.positions.truncate(length + 1);
        }
    }
}

#[test]
fn every_xboard_move_and_hint_is_legal_in_the_clients_game() {
    let choices = "MOVE;MOVE;MOVE;MOVE;MOVE;EXPECTED;EXPECTED;go;go;go;SETBOARD;undo;remove;force;playother;hard;hard;\
        easy;?;draw;hint;analyze;exit;EXCLUDE;result *;usermove a1a1;JUNK;cores 2;cores 1;sd 1;sd 4;random;\
        option Level=2;option Level=20;option MultiPV=2;time 1";
    for seed in 0..8 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut engine = Sandbox::new().start(&[]);
        let mut client = Client::at(STARTS[0]);
        engine.send("xboard;memory 1;new;variant fischerandom;st 0.005");
        // Each hint and each offer of a draw costs a search, which is quicker without the network.
        if seed >= 2 {
            engine.send("option Evaluator=classic");
        }
        let mut moves = 0;
        for command in random_commands(choices, seed) {
            let mut mv = client.random_move(&mut rng);
            if command == "EXPECTED" {
                // While it ponders, its hint is the move that it expects.
                engine.send("hint;ping 1");
                let lines = engine.until("pong 1");
                mv = lines.iter().find_map(|line| line.strip_prefix("Hint: ")).map(String::from);
            }
            match (command, mv) {
                ("MOVE" | "EXPECTED", Some(mv)) => {
                    client.play(&mv);
                    engine.send(&format!("usermove {mv}"));
                }
                ("JUNK", _) => {
                    let fen = Fen::from_position(client.position(), EnPassantMode::Legal);
                    client = Client::at(&fen.to_string());
                    engine.send(&format!("setboard junk;go;hint;setboard {fen}"));
                }
                ("EXCLUDE", Some(mv)) => engine.send(&format!("exclude {mv}")),
                ("MOVE" | "EXPECTED" | "EXCLUDE" | "SETBOARD", _) => {
                    let fen = STARTS.choose(&mut rng).unwrap();
                    client = Client::at(fen);
                    engine.send(&format!("setboard {fen}"));
                }
                _ => {
                    match command {
                        "undo" => client.take_back(1),
                        "remove" => client.take_back(2),
                        _ => {}
                    }
                    engine.send(command);
                }
            }
            engine.send("ping 1");
            for line in engine.until("pong 1") {
                if let Some(mv) = line.strip_prefix("move ") {
                    client.play(mv);
                    moves += 1;
                } else if let Some(mv) = line.strip_prefix("Hint: ") {
                    client.after(mv);
                }
                assert!(!line.starts_with("Illegal") || line.ends_with("a1a1"), "{seed}: {line}");
            }
        }
        assert!(moves > 10, "{seed}");
    }
}

#[test]
fn every_bestmove_and_ponder_move_is_legal_in_the_clients_game() {
    let choices = "go depth 3;go nodes 1;go movetime 2;go wtime 0 btime 0;go infinite,stop;go mate 1 depth 2;\
        go ponder depth 2,ponderhit;go ponder movetime 9,stop;position junk,go depth 1;ucinewgame,go depth 2;\
        setoption name Threads value 2,go depth 4;setoption name MultiPV value 4,go depth 2;\
        setoption name Level value 1,go depth 2;setoption name Level value 20,go depth 1 searchmoves a1a1";
    for (seed, fen) in (0..).zip(STARTS) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut engine = Sandbox::new().start(&[]);
        let mut client = Client::at(fen);
        engine.send("uci;setoption name Hash value 1;setoption name UCI_Chess960 value true");
        for commands in random_commands(choices, seed).into_iter().take(60) {
            let moves = client.moves.join(" ");
            engine
                .send(&format!("position fen {fen} moves {moves};{}", commands.replace(',', ";")));
            let answer = engine.until("bestmove").pop().unwrap();
            let words: Vec<_> = answer.split(' ').collect();
            if client.position().legal_moves().is_empty() || commands.contains("junk") {
                assert_eq!(answer, "bestmove 0000");
                client = Client::at(fen);
                continue;
            }
            client.play(words[1]);
            if let Some(reply) = words.get(3) {
                client.after(reply);
            }
            if let Some(mv) = client.random_move(&mut rng) {
                client.play(&mv);
            }
        }
    }
}
