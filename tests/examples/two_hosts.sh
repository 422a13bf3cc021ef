#!/bin/sh
# two_hosts.sh COMMAND...: runs a command on the host 10.0.0.1, which a virtual cable joins to the
# host 10.0.0.2. Start it in a new network namespace, so that nothing outside is touched.
#
# As Open MPI's replacement for ssh, `two_hosts.sh --remote HOST COMMAND` runs on the second host.
set -eu
PATH=$PATH:/usr/sbin:/sbin

if [ "$1" = --remote ]; then
  shift 2
  exec nsenter --target "$SECOND_HOST" --net --uts sh -c "$*"
fi

unshare --net --uts sleep 600 >/dev/null 2>&1 &
export SECOND_HOST=$!
trap 'kill $SECOND_HOST' EXIT
while [ "$(readlink /proc/$SECOND_HOST/ns/net)" = "$(readlink /proc/$$/ns/net)" ]; do sleep 0.01; done

set_up() { echo "ip link set lo up && ip address add $1/24 dev $2 && ip link set $2 up"; }
ip link add name first type veth peer name second netns "$SECOND_HOST"
sh -c "$(set_up 10.0.0.1 first)"
"$0" --remote 10.0.0.2 "hostname second && $(set_up 10.0.0.2 second)"
"$@"
