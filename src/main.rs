fn main() -> std::process::ExitCode {
    cuda_setup::main()
}
