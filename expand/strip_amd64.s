#include "textflag.h"

// The inner loop of sweepPortable, for the four lanes at byte offset at.
// AX points to the symbol's vector, DX and DI to the top and bottom steps.
#define COLUMN(at, up, down) \
	VMOVDQU (at+64)(DX), Y5  \ // downIn
	VPOR    (at)(AX), Y5, Y6 \
	VPOR    down, Y6, Y6     \ // match
	VPAND   up, Y6, Y7       \
	VPADDQ  up, Y7, Y7       \
	VPXOR   up, Y7, Y7       \
	VPOR    Y6, Y7, Y7       \ // same
	VPOR    up, Y7, Y8       \
	VPANDN  Y8, down, Y8     \ // notUpAcross
	VPAND   up, Y7, Y9       \ // downAcross
	VPSRLQ  $63, Y8, Y10     \
	VPSRLQ  $63, Y9, Y11     \
	VPADDQ  Y8, Y8, Y8       \
	VPOR    (at)(DX), Y8, Y8 \ // notUpAcross<<1 | notUpIn
	VPADDQ  Y9, Y9, Y9       \
	VPOR    Y5, Y9, Y9       \ // downAcross<<1 | downIn
	VMOVDQU Y10, (at)(DI)    \
	VMOVDQU Y11, (at+64)(DI) \
	VPANDN  Y7, Y8, down     \
	VPANDN  Y8, Y7, Y8       \
	VPOR    Y9, Y8, up

// func sweepAVX2(s *strip, text []byte, top, bottom []step, last *column)
TEXT ·sweepAVX2(SB), NOSPLIT, $0-88
	MOVQ     s+0(FP), BX
	MOVQ     text_base+8(FP), SI
	MOVQ     text_len+16(FP), CX
	MOVQ     top_base+32(FP), DX
	MOVQ     bottom_base+56(FP), DI
	VPCMPEQD Y0, Y0, Y0
	VPCMPEQD Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2
	VPXOR    Y3, Y3, Y3
	TESTQ    CX, CX
	JZ       done

next:
	MOVBQZX    (SI), AX
	ANDQ       $127, AX
	SHLQ       $6, AX
	ADDQ       BX, AX
	PREFETCHT0 8192(AX) // the same symbol in the next strip
	COLUMN(0, Y0, Y2)
	COLUMN(32, Y1, Y3)
	INCQ       SI
	ADDQ       $128, DX
	ADDQ       $128, DI
	DECQ       CX
	JNZ        next

done:
	MOVQ    last+80(FP), DI
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET
