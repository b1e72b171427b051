#include "textflag.h"

// The inner loop of sweepPortable, for the four lanes at byte offset at.
// AX points to the symbol's vector, DI to the column's steps; Y15 is all ones.
#define COLUMN(at, up, down) \
	VMOVDQU (at)(DI), Y4      \ // upIn
	VMOVDQU (at+64)(DI), Y5   \ // downIn
	VPOR    (at)(AX), Y5, Y6  \
	VPOR    down, Y6, Y6      \ // match
	VPAND   up, Y6, Y7        \
	VPADDQ  up, Y7, Y7        \
	VPXOR   up, Y7, Y7        \
	VPOR    Y6, Y7, Y7        \ // same
	VPXOR   Y15, up, Y8       \
	VPANDN  Y8, Y7, Y8        \
	VPOR    down, Y8, Y8      \ // upAcross
	VPAND   up, Y7, Y9        \ // downAcross
	VPSRLQ  $63, Y8, Y10      \
	VPSRLQ  $63, Y9, Y11      \
	VMOVDQU Y10, (at)(DI)     \
	VMOVDQU Y11, (at+64)(DI)  \
	VPADDQ  Y8, Y8, Y8        \
	VPOR    Y4, Y8, Y8        \ // upAcross<<1 | upIn
	VPADDQ  Y9, Y9, Y9        \
	VPOR    Y5, Y9, Y9        \ // downAcross<<1 | downIn
	VPAND   Y8, Y7, down      \
	VPXOR   Y15, Y7, Y7       \
	VPANDN  Y7, Y8, Y8        \
	VPOR    Y9, Y8, up

// func sweepAVX2(s *strip, text []byte, edge []steps, last *steps)
TEXT ·sweepAVX2(SB), NOSPLIT, $0-64
	MOVQ     s+0(FP), BX
	MOVQ     text_base+8(FP), SI
	MOVQ     text_len+16(FP), CX
	MOVQ     edge_base+32(FP), DI
	VPCMPEQD Y15, Y15, Y15
	VMOVDQA  Y15, Y0
	VMOVDQA  Y15, Y1
	VPXOR    Y2, Y2, Y2
	VPXOR    Y3, Y3, Y3
	TESTQ    CX, CX
	JZ       done

next:
	MOVBQZX (SI), AX
	ANDQ    $127, AX
	SHLQ    $6, AX
	ADDQ    BX, AX
	COLUMN(0, Y0, Y2)
	COLUMN(32, Y1, Y3)
	INCQ    SI
	ADDQ    $128, DI
	DECQ    CX
	JNZ     next

done:
	MOVQ    last+56(FP), DI
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET
