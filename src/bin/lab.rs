fn main() -> std::process::ExitCode {
    rocada::lab_main()
}
