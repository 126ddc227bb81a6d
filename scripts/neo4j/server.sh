#!/usr/bin/env bash
# Runs Neo4j Community on loopback without Docker. Needs Java 17 or 21, and Maven.
# usage: server.sh start|stop
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
home=${KB_NEO4J_HOME:-$here/../../.neo4j}
bolt=${KB_NEO4J_BOLT_PORT:-7687}
http=${KB_NEO4J_HTTP_PORT:-7474}
mkdir -p "$home"
home=$(cd "$home" && pwd)

fail() { echo "$1" >&2; exit 1; }

# A process id outlives a reboot in its file, so check that it still names this server.
running() {
  [ -f "$home/pid" ] && ps -ww -o args= -p "$(cat "$home/pid")" | grep -qF -- "--home-dir=$home"
}

install() {
  cmp -s "$here/pom.xml" "$home/pom.xml" && return
  command -v mvn >/dev/null || fail "Maven is missing. Install it, or use docker compose up."
  echo "Downloading Neo4j..." >&2
  rm -rf "${home:?}/lib"
  mvn -q -B -f "$here/pom.xml" dependency:copy-dependencies -DincludeScope=runtime \
    -DoutputDirectory="$home/lib" >&2
  cp "$here/pom.xml" "$home/pom.xml"
}

configure() {
  mkdir -p "$home"/{conf,data,logs,run,import,plugins,web}
  cat >"$home/conf/neo4j.conf" <<CONF
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:$bolt
server.bolt.advertised_address=127.0.0.1:$bolt
server.http.enabled=true
server.http.listen_address=127.0.0.1:$http
server.memory.pagecache.size=1g
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
dbms.security.allow_csv_import_from_file_urls=false
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
CONF
  [ -f "$home/env" ] && return
  local password=${NEO4J_PASSWORD:-$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')}
  NEO4J_HOME=$home NEO4J_CONF=$home/conf java -cp "$home/lib/*" org.neo4j.cli.AdminTool \
    dbms set-initial-password -- "$password" >/dev/null
  (umask 077; printf 'export NEO4J_USERNAME=neo4j NEO4J_PASSWORD=%q\n' "$password" >"$home/env")
}

start() {
  if ! running; then
    command -v java >/dev/null || fail "Java is missing. Install Java 17, or use docker compose up."
    install
    configure
    : >"$home/logs/console.log"
    nohup java -Xmx"${KB_NEO4J_HEAP:-4g}" --add-opens=java.base/{java.nio,java.io,sun.nio.ch}=ALL-UNNAMED \
      -cp "$home/lib/*" org.neo4j.server.CommunityEntryPoint \
      --home-dir="$home" --config-dir="$home/conf" --console-mode \
      >"$home/logs/console.log" 2>&1 </dev/null &
    echo $! >"$home/pid"
  fi
  for _ in $(seq 180); do
    if grep -q 'Started\.$' "$home/logs/console.log"; then
      echo "Neo4j is up; its Browser is at http://127.0.0.1:$http. To use it:"
      echo "  . $home/env; export KB_DB=bolt://127.0.0.1:$bolt"
      return
    fi
    sleep 1
    running || break
  done
  tail -n 20 "$home/logs/console.log" >&2
  fail "Neo4j did not start. Its log is $home/logs/console.log."
}

stop() {
  running || return 0
  kill "$(cat "$home/pid")"
  while running; do sleep 1; done
  rm "$home/pid"
}

case ${1:-} in
  start | stop) "$1" ;;
  *) fail "usage: $0 start|stop" ;;
esac
