fn main() -> std::process::ExitCode {
    rocada::lab::main()
}
