//! Files in other encodings, and files with bad bytes, in every command that reads one.

use crate::process::{FROZEN, Finished, Sandbox};

const FIRST: &str = "[White \"Łukasz Żółć\"]\n[Black \"Åse\"]\n\n1. e4 {très\nbien} *\n\n";

fn annotate(input: &[u8], flags: &str) -> Finished {
    Sandbox::new().run_line(&format!("annotate - --nodes 1 {FROZEN} {flags}"), input)
}

#[test]
fn bad_bytes_in_utf8_spoil_only_themselves_and_their_line_is_named() {
    let stray = b"[White \"Ren\xe9\"]\n\n1. d4 *\n\n";
    let in_comment = b"1. d4 {one\r\ntw\x92o \xff} *\n";
    let cut = &"1. d4 * é".as_bytes()[..9];
    for (parts, line) in [
        ([FIRST.as_bytes(), stray], 7),
        ([stray, FIRST.as_bytes()], 1),
        ([FIRST.as_bytes(), in_comment], 8),
        ([FIRST.as_bytes(), cut], 7),
    ] {
        let warning = format!("line {line}: warning: some bytes are not text");
        let output = annotate(&parts.concat(), "").warned(&warning);
        assert!(["Łukasz Żółć", "Åse", "très"].iter().all(|it| output.contains(it)), "{output}");
    }
}

#[test]
fn every_command_names_the_bad_line_and_the_guessed_encoding() {
    let sandbox = Sandbox::new();
    let game = [FIRST.as_bytes(), b"[White \"Ren\xe9\"] 1. d4 *"].concat();
    let suite = b"7k/8/8/8/8/8/R7/1R4K1 w - - dm 2; id \"\xc3\xa9 \xe9\"";
    let legacy_game = b"[White \"Ren\xe9 M\xfcller\"] 1. d4 *";
    let legacy_suite = b"7k/8/8/8/8/8/R7/1R4K1 w - - dm 2; id \"Ren\xe9 M\xfcller\"";
    for (command, damaged, line, legacy) in [
        ("annotate in --nodes 1", &game[..], 7, &legacy_game[..]),
        ("book in -o book.bin", &game, 7, legacy_game),
        ("practice in --nodes 1", &game, 7, legacy_game),
        ("solve in --nodes 1", suite, 1, legacy_suite),
    ] {
        sandbox.write("in", damaged);
        sandbox.run_line(command, "").warned(&format!("line {line}: warning: some bytes"));
        sandbox.write("in", legacy);
        sandbox.run_line(command, "").warned("in is not UTF-8 and is read as windows-1252");
    }
}

#[test]
fn the_named_encoding_outranks_a_byte_order_mark() {
    let marked = b"\xef\xbb\xbf[White \"Nov\xe1\xe8ek\"] 1. e4 *";
    assert!(annotate(marked, "--encoding cp1250").success().contains("[White \"Nováček\"]"));
    let big_endian = "\u{feff}[White \"Åse\"] 1. e4 *".encode_utf16().flat_map(u16::to_be_bytes);
    assert!(
        annotate(&big_endian.collect::<Vec<_>>(), "--encoding utf-16").success().contains("Åse")
    );
}

#[test]
fn a_large_file_needs_no_folder_for_temporary_files() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", format!("{FIRST}{}", format!("%{}\n", "é".repeat(500)).repeat(900)));
    let mut command = sandbox.command(crate::process::ENGINE, &["book", "in.pgn", "-o", "b.bin"]);
    assert!(command.env("TMPDIR", sandbox.path("missing")).output().unwrap().status.success());
}
