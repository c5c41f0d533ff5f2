//! mimalloc, for Rust and for tree-sitter, whose parsers make many small allocations.

#![expect(unsafe_code)]

use std::ffi::c_void;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// # Safety
///
/// Call this before any use of tree-sitter, and while the process has one thread.
pub unsafe fn share_with_tree_sitter() {
    let allocator = tree_sitter::Allocator {
        malloc,
        calloc,
        realloc,
        free: mi_free,
    };
    // SAFETY: all four functions are mimalloc's, align as `malloc` does and never return null.
    // The caller vouches for the timing.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}

extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: any size may be asked for.
    or_abort(unsafe { mi_malloc(size) })
}

extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: any size may be asked for, and mimalloc checks the product for overflow.
    or_abort(unsafe { mi_calloc(count, size) })
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: tree-sitter passes null or a live block from one of these functions.
    or_abort(unsafe { mi_realloc(block, size) })
}

/// tree-sitter never checks for null. mimalloc gives it only when out of memory, not for size 0.
fn or_abort(block: *mut c_void) -> *mut c_void {
    if block.is_null() {
        std::process::abort();
    }
    block
}
