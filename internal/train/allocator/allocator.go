//go:build libtorch

// Package allocator tunes the C allocator of a program that imports it, for training. The
// change is to the whole process, so only commands import it, and never the library.
package allocator

/*
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>

// Stops the allocator from handing large blocks back to the system, which every
// step would then fault in again page by page, and asks libtorch for huge pages.
// It runs before main, since a thread that has an arena of its own keeps it.
__attribute__((constructor)) static void keep_freed_memory(void) {
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);
	if (access("/sys/kernel/mm/transparent_hugepage", F_OK) == 0)
		setenv("THP_MEM_ALLOC_ENABLE", "1", 0);
}
#endif
*/
import "C"
