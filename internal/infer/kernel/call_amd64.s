#include "textflag.h"

// func call(kernel uintptr, args unsafe.Pointer)
TEXT ·call(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ kernel+0(FP), AX
	MOVQ args+8(FP), DI
	JMP  AX

// fromC saves the registers that the System V convention wants kept, and Go's does not.
TEXT fromC<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BX
	PUSHQ R12
	PUSHQ R13
	PUSHQ R14
	PUSHQ R15
	CALL  SI
	POPQ  R15
	POPQ  R14
	POPQ  R13
	POPQ  R12
	POPQ  BX
	RET

DATA ·fromCCode(SB)/8, $fromC<>(SB)
GLOBL ·fromCCode(SB), NOPTR, $8
