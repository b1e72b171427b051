#!/usr/bin/env bash
# private.sh COMMAND...: runs a command in a temporary folder, beside a one-node Slurm of its own.
# It needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
PATH=$PATH:/usr/sbin

fail() { echo "$*" >&2; exit 1; }

if [ $$ != 1 ]; then
	[ $# -gt 0 ] || fail "usage: private.sh COMMAND..."
	[ "$(id -u)" = 0 ] || fail "a private Slurm needs root"
	for program in slurmctld slurmd sbatch munged ip; do
		command -v $program > /dev/null || fail "no $program: apt-get install slurmctld slurmd slurm-client munge iproute2"
	done
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	chmod 711 "$scratch" # munged insists
	# In these namespaces there is no network but loopback, and no daemon or job outlives the script.
	unshare --net --uts --pid --mount-proc --kill-child "$0" "$scratch" "$@"
	exit
fi

trap 'exit 130' INT TERM # process 1 ignores them otherwise
slurm=$1/slurm
mkdir -p "$slurm/state" "$slurm/spool" "$1/work"
cd "$1/work"
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo finds no IPv4 address while 127.0.0.1 is the only one

export SLURM_CONF=$slurm/slurm.conf
cat > "$SLURM_CONF" << END
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
# A requeued job waits for its credential to expire.
AuthInfo=socket=$slurm/munge.socket,cred_expire=10
StateSaveLocation=$slurm/state
SlurmdSpoolDir=$slurm/spool
SlurmctldPidFile=$slurm/slurmctld.pid
SlurmdPidFile=$slurm/slurmd.pid
SlurmctldLogFile=$slurm/slurmctld.log
SlurmdLogFile=$slurm/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=sched_interval=2,batch_sched_delay=0
# The node claims room for several tasks at once, whatever the machine has.
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=65536
PartitionName=all Nodes=localhost Default=YES
END

mungekey --create --keyfile "$slurm/munge.key"
munged --key-file "$slurm/munge.key" --socket "$slurm/munge.socket" \
	--pid-file "$slurm/munge.pid" --log-file "$slurm/munge.log" --seed-file "$slurm/munge.seed"
slurmctld
slurmd
until [ "$(sinfo --noheader --format %T 2> /dev/null)" = idle ]; do
	((SECONDS < 60)) || fail "Slurm did not start: $(tail "$slurm"/*.log)"
	sleep 0.5
done

"$@" &
wait $!
