# Java's class data sharing for the launcher, which shortens a start. An archive fits only one JDK and one set of
# jars, so it is made here: the first runs of each program list their classes, and a background process archives them.
# shellcheck shell=bash

# One run may be only a --help or an error, so the lists of this many are merged.
RECORDED_RUNS=2

# class_cache HOME JAVA JAR ARCHIVE PROGRAM: adds the JVM's options to the array `options`. Programs may share an archive.
class_cache() {
  local home=$1 java=$2 jar=$3 name=$4 program=$5 installation contents
  local root=${LASTCALL_CACHE_DIR-${XDG_CACHE_HOME:-${HOME:-}/.cache}/lastcall/classes}
  [[ $root == /* && $root != *:* ]] || return 0

  # Java itself compares only the jars' sizes and times, which two builds can share.
  installation=$(cksum <<<"$home")
  contents=$({ LC_ALL=C TZ=UTC ls -lnL "$home/lib" "$java"; cat "$home"/lib/lastcall-*.jar "$home/conf/jvm.options" "${java%/bin/java}/release"; } | cksum)
  local folder=$root/lastcall-${installation%% *}-${contents%% *}
  [[ -d $folder ]] || create_cache_folder "$folder" 2>/dev/null || return 0
  [[ -O $folder ]] || return 0

  local archive=$folder/$name
  [[ ! -f $archive.jsa ]] || options+=("-XX:SharedArchiveFile=$archive.jsa")
  if [[ ! -f $archive.$program.$RECORDED_RUNS.list ]] && lock "$archive.$program.lock" 2>/dev/null; then
    options+=("-XX:DumpLoadedClassList=$archive.$program.recording")
    (archive_after_exit "$home" "$java" "$jar" "$archive" "$program" </dev/null >/dev/null 2>&1 &)
  fi
}

# Also removes the folders of this installation's earlier builds, and any that is a month old.
create_cache_folder() {
  (umask 077 && mkdir -p "$1") || return
  local own=${1##*/}
  find "${1%/*}" -mindepth 1 -maxdepth 1 -type d -name 'lastcall-[0-9]*-[0-9]*' ! -name "$own" \
    \( -name "${own%-*}-*" -o -mtime +30 \) -exec rm -rf {} + || true
}

# The lock of a process that was killed ends after ten minutes.
lock() {
  find "$1" -mmin +10 -delete || true
  (set -o noclobber && : >"$1")
}

# archive_after_exit HOME JAVA JAR ARCHIVE PROGRAM
archive_after_exit() {
  local home=$1 java=$2 jar=$3 archive=$4 own=$4.$5 run=1
  set +e
  trap '' HUP INT
  # The launcher has become the JVM, and kept its process ID.
  while kill -0 $$; do
    touch "$own.lock" || return
    sleep 1
  done
  while [[ -f $own.$run.list ]]; do ((run++)); done

  # A line's ID counts only in its own list, and the last line of a killed process may be cut short.
  sed -e '$d' -e '/ source: /d' -e 's/ id: [0-9]*$//' "$own.recording" >"$own.pending"
  cat "$archive".*.list "$own.pending" | awk '!seen[$0]++' >"$own.merged"
  nice -n 19 "$java" "@$home/conf/jvm.options" -Xshare:dump "-XX:SharedClassListFile=$own.merged" \
    "-XX:SharedArchiveFile=$own.new" "-XX:ErrorFile=$own.error" -cp "$jar" && mv -f "$own.new" "$archive.jsa"
  mv "$own.pending" "$own.$run.list"
  rm -f "$own".{recording,merged,new,lock}
}
