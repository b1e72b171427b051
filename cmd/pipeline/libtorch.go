//go:build libtorch

package main

import (
	_ "hearsay/internal/train/allocator" // a program may tune malloc; the library may not
	_ "hearsay/models"                   // the networks
)
