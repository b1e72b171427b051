#!/bin/sh
# wine.sh PROGRAM ARGUMENT...: runs a Windows program under Debian 12's Wine 8.
set -eu
export WINEPREFIX="${WINEPREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/hearsay/wine}" WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll

# Go takes random numbers from a library that Wine 8 lacks. This one forwards to the older function for them.
if [ ! -e "$random" ]; then
	mkdir -p "$WINEPREFIX"
	wine winecfg -v win10 > /dev/null 2>&1
	printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$WINEPREFIX/random.def"
	ld -m i386pep --shared -e 0 -o "$random" "$WINEPREFIX/random.def"
fi

# Debian's Wine has no preloader, so a heap at a random address now and then lies where Windows needs its own pages,
# and a process fails to start with "Internal error". Some containers forbid turning that randomness off.
if setarch -R true 2> /dev/null; then
	exec setarch -R wine "$@"
fi
exec wine "$@"
