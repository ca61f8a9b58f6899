# shellcheck shell=bash
# What the scripts share: the cache folder, messages, installing tools and owning a background process.
# Everything here writes to standard error, so a script's standard output can be given to eval.

cache=${RELATA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/relata}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)

say() { printf '%s\n' "$*" >&2; }

die() {
	say "$(basename "$0"): $*"
	exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# install_tool DEBIAN CONDA BREW installs one program with the first package manager that works without a prompt.
install_tool() {
	if have apt-get && [ "$(id -u)" = 0 ]; then
		say "Installing $1 with apt-get."
		{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$1"; } >&2 && return
	fi
	if have micromamba; then
		say "Installing $2 from conda-forge into $cache/tools."
		local verb=create
		[ -d "$cache/tools/conda-meta" ] && verb=install
		micromamba "$verb" -q -y -p "$cache/tools" -c conda-forge "$2" >&2 && hash -r && return
	fi
	have brew && brew install "$3" >&2 && PATH=$(brew --prefix "$3")/bin:$PATH
}
PATH=$cache/tools/bin:$cache/tools/lib/jvm/bin:$PATH

# python_env NAME REQUIREMENTS prints the bin folder of a virtual environment in the cache, which it makes if need be.
python_env() {
	local home
	home=$cache/python/$1-$(cksum <"$2" | cut -d ' ' -f 1)
	if [ ! -e "$home/complete" ]; then
		python3 -c 'import ensurepip' 2>/dev/null || install_tool python3-venv python python ||
			die "this needs Python 3.11 or later, with its venv module"
		say "Installing $2 into $home."
		{ python3 -m venv --clear "$home" && "$home/bin/pip" install -q --disable-pip-version-check -r "$2"; } >&2 ||
			die "could not install $2; the message is above"
		touch "$home/complete"
	fi
	echo "$home/bin"
}

# torch_env REQUIREMENTS is python_env for a list that has PyTorch. On Linux, PyPI's brings 5 GB of CUDA with it, so
# conda-forge's build for the CPU stands in where micromamba can fetch it.
torch_env() {
	have micromamba || { python_env torch "$1" && return; }
	local home
	home=$cache/python/torch-cpu-$(cksum <"$1" | cut -d ' ' -f 1)
	if [ ! -e "$home/complete" ]; then
		say "Installing $1 into $home."
		rm -rf "$home"
		{ micromamba create -q -y -p "$home" -c conda-forge python=3.12 'pytorch=2.13=cpu_generic*' pip &&
			"$home/bin/pip" install -q --no-compile --root-user-action ignore -r <(grep -v '^torch=' "$1"); } >&2 ||
			die "could not install $1; the message is above"
		touch "$home/complete"
	fi
	echo "$home/bin"
}

# check_port VARIABLE VALUE
check_port() {
	[[ $2 =~ ^[1-9][0-9]{0,4}$ ]] && [ "$2" -le 65535 ] || die "$1 is \"$2\"; give a number from 1 to 65535"
}

# free_port FROM prints the first port that nothing listens on.
free_port() {
	local port=$1
	while listening "$port"; do port=$((port + 1)); done
	echo "$port"
}

# listening PORT succeeds if something accepts connections on that loopback port.
listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# running PIDFILE MARK succeeds if the recorded process lives and has MARK in its command line. Ids are reused, so
# the id alone could be a stranger's.
running() {
	local pid command
	pid=$(cat "$1" 2>/dev/null) && [ -n "$pid" ] || return 1
	if [ -d /proc/self ]; then
		command=$(tr '\0' ' ' 2>/dev/null <"/proc/$pid/cmdline") || return 1
	else
		command=$(ps -ww -o command= -p "$pid") || return 1
	fi
	[[ $command == *"$2"* ]]
}

# launch PIDFILE LOG COMMAND... starts a process that outlives the script and ignores the terminal's Ctrl-C.
launch() {
	local pidfile=$1 log=$2
	shift 2
	(
		set -m
		nohup "$@" </dev/null >"$log" 2>&1 &
		echo $! >"$pidfile"
	)
}

# halt PIDFILE MARK stops the recorded process, if it is still ours, and waits for it.
halt() {
	if running "$1" "$2"; then
		kill "$(cat "$1")"
		for _ in $(seq 300); do
			running "$1" "$2" || break
			sleep 0.2
		done
		if running "$1" "$2"; then kill -9 "$(cat "$1")"; fi
	fi
	rm -f "$1"
}
