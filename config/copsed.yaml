# Settings for copsed: copsed --config copsed.yaml
# Every setting is optional, and an unknown one is refused. Options on the command line win.
# Values shown are the defaults, unless they are called examples. Relative paths start from this file's folder.

# The folder for the database and the sockets, of at most 93 bytes. Clients give it as their endpoint.
# By default $XDG_STATE_HOME/copse or ~/.local/state/copse. Example:
#state: /var/lib/copse

# Threads that run agents, shared by all worlds. 0: one for each core, within a container's CPU quota.
#workers: 0

# How often a world that changes gets a checkpoint. After a crash, about this much of its journal is run again.
#checkpoint_seconds: 5

# The disk for the kept past of all worlds together, which also takes at most a quarter of the free space.
# Beyond that, the largest history loses its oldest part. 0: no world keeps its past.
#history_mib: 4096

# The PostgreSQL database that this daemon shares with others, so that worlds can move between hosts. libpq's own
# variables and password file work too. Example:
#fleet: postgresql://copse@db1,db2/copse

# What the fleet calls this host. By default the machine's name. Example:
#host_name: zone-7

# After a crash of this host, other hosts can take its worlds this much later. Keep it below the games' timeout.
#lease_seconds: 5

# How many revisions of trees and meshes stay stored, beside those that worlds are on. At least 2.
#keep_revisions: 100

# The work that one world's path searches may do in a tick, in polygons and nodes visited; the rest wait.
# 0: 1,000 times the square root of the world's agents, and at least 15,000.
#path_budget: 0

#limits:
#  actors: 2000000    # in one world
#  worlds: 1024       # loaded at once
#  sessions: 1024     # in all worlds together
#  shared_mib: 1024   # shared memory of one session
#  request_mib: 256   # one request, such as a push or an import

#log:
#  level: info        # on standard error: error, warning, info or debug
#  format: text       # or json, an object a line
#  entries: 100000    # that `copse log` keeps

# A group, by name or number, whose members have full local access beside the daemon's user, who must be one of them.
# By default there is none. Example:
#group: users

# Also serve over TCP, at an address, an interface or a host name. Beyond loopback this needs key_file and clients.
# Without them it admits the same users as the state folder. By default it does not listen. Example:
#listen: tcp://127.0.0.1:7421

# The daemon's key pair, from `copse keygen`. With it, TCP is encrypted and admits only the clients below. Example:
#key_file: copsed.key

# Each client's public key, as `copse keygen` printed it, and its access: full or read_only. Example:
#clients:
#  - {name: zone-1, access: full, key: "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}

# A TCP connection that is silent for this long is closed, and its sessions end.
#heartbeat_seconds: 10
