fn main() -> std::process::ExitCode {
    minifier_fuzz::main()
}
