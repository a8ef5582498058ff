fn main() -> std::process::ExitCode {
    explore::main()
}
