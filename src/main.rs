//! The `daybit` command.

#[global_allocator]
static ALLOCATOR: daybit::Allocator = daybit::Allocator;

fn main() -> std::process::ExitCode {
    daybit::main()
}
