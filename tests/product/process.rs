//! Running the binaries as users do.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_engine");
/// Options for tests whose output depends on scores. The classic evaluator does not change with the
/// network, and a small hash table is quick to clear for each game and each job.
pub const FROZEN: &str = "--option Evaluator=classic --option Hash=1";
/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// The exit status and the output of a run.
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Asserts success with nothing on stderr, and returns the output.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""), "{}", self.stdout);
        self.stdout
    }

    /// Asserts success with a message that contains `words`, and returns the output.
    #[track_caller]
    pub fn warned(self, words: &str) -> String {
        assert!(self.code == Some(0) && self.stderr.contains(words), "{words:?}: {}", self.stderr);
        self.stdout
    }

    /// Asserts a clean failure whose message contains `cause`, and returns the output.
    #[track_caller]
    pub fn failure(self, cause: &str) -> String {
        assert!(matches!(self.code, Some(1 | 2)), "{:?}: {}", self.code, self.stderr);
        assert!(self.stderr.contains(cause), "{cause:?} is not in {:?}", self.stderr);
        self.stdout
    }
}

pub fn tests_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// How many of the `lines` start with `prefix`.
pub fn count(lines: &[String], prefix: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(prefix)).count()
}

/// A scratch folder, in which programs run and keep their data.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0).env("TZ", "UTC");
        command.env("XDG_DATA_HOME", self.path("data")).env("APPDATA", self.path("data"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `engine` with `input` on a pipe that is then closed.
    pub fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Finished {
        self.run_program(ENGINE, arguments, input.as_ref())
    }

    /// Like `run`, with the arguments in one `line`, separated by spaces.
    pub fn run_line(&self, line: &str, input: impl AsRef<[u8]>) -> Finished {
        self.run(&line.split_whitespace().collect::<Vec<_>>(), input)
    }

    pub fn run_program(&self, program: &str, arguments: &[&str], input: &[u8]) -> Finished {
        let mut child = self.command(program, arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // The program may end before it has read everything.
            scope.spawn(move || stdin.write_all(input).is_ok());
            child.wait_with_output().unwrap()
        });
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Finished { code: output.status.code(), stdout, stderr }
    }

    /// Starts `engine` with its input left open.
    pub fn start(&self, arguments: &[&str]) -> RunningEngine {
        let mut child = self.command(ENGINE, arguments).spawn().unwrap();
        let stdin = child.stdin.take().unwrap();
        let stdout = child.stdout.take().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in BufReader::new(stdout).lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        RunningEngine { child, stdin, lines }
    }
}

/// A running engine whose input is still open.
pub struct RunningEngine {
    child: Child,
    stdin: ChildStdin,
    lines: Receiver<String>,
}

impl RunningEngine {
    /// Sends commands that are separated by `;`.
    pub fn send(&mut self, commands: &str) {
        self.stdin.write_all(format!("{}\n", commands.replace(';', "\n")).as_bytes()).unwrap();
    }

    /// The lines up to and including the first that starts with `prefix`.
    #[track_caller]
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut seen: Vec<String> = Vec::new();
        while seen.last().is_none_or(|line| !line.starts_with(prefix)) {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) => seen.push(line),
                Err(error) => panic!("no {prefix:?} ({error}) after {seen:#?}"),
            }
        }
        seen
    }

    /// Kills the process, and returns what it printed that has not been read.
    pub fn kill(mut self) -> Vec<String> {
        self.child.kill().unwrap();
        self.lines.iter().collect()
    }
}

impl Drop for RunningEngine {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
