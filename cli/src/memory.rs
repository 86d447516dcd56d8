//! The command's allocator.

/// A record makes many small allocations, which are slower with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Saves about 4 MiB a thread, at the cost of a little time. A guest would inherit the setting.
pub fn forgo_huge_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
