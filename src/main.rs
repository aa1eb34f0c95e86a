fn main() -> std::process::ExitCode {
    rocada::engine_main()
}
