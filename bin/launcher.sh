# shellcheck shell=bash
# Builds a module if it is out of date, and starts a JVM on it that is sized for the job. Sourced by bin/millrace and
# by the benchmark's baseline, so that both get the same JVM.

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
opens=(--add-opens=java.base/java.{nio,util,lang}=ALL-UNNAMED)

fail() {
  echo "millrace: $*" >&2
  exit 1
}

find_java() {
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  command -v "$java" >/dev/null || fail "Java 17 or later is needed, and $java was not found. Install a JDK, or set JAVA_HOME."
}

# The stamp holds the checkout's path, since the class path that Maven writes is absolute.
is_built() {
  local stamp=$root/$1/target/launcher.stamp
  [[ -f $stamp && $(<"$stamp") == "$root" ]] &&
    [[ -z $(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$stamp" -print -quit) ]]
}

class_path() {
  local jar=("$root/$1"/target/millrace-"$1"-*.jar)
  echo "${jar[0]}:$(<"$root/$1/target/classpath.txt")"
}

# Loading Flink's classes takes most of a short command's time, so the JVM keeps those of a rehearsal ready parsed. It
# ignores an archive that is missing, or that another JVM or other jars made.
archive_classes() {
  local archive=$root/cli/target/classes.jsa
  rm -f "$archive" "$archive.new"
  "$java" -XX:ArchiveClassesAtExit="$archive.new" -XX:+UseParallelGC -XX:TieredStopAtLevel=1 "${opens[@]}" \
    -cp "$(class_path cli)" io.millrace.cli.internal.Rehearsal </dev/null >"$root/.build/rehearsal.log" 2>&1 &&
    mv "$archive.new" "$archive" 2>/dev/null || true
}

build() {
  local module=$1 lock=$root/.build/lock log=$root/.build/$1.log
  is_built "$module" && return
  command -v mvn >/dev/null || fail "Maven 3.8 or later is needed to build Millrace, and mvn was not found."
  mkdir -p "$root/.build" 2>/dev/null && [[ -w $root/.build ]] || fail "Millrace needs building, and $root is not writable."
  # Commands that start together share one build. The link names its owner, so a dead one's lock can be taken over.
  until ln -s $$ "$lock" 2>/dev/null; do
    kill -0 "$(readlink "$lock")" 2>/dev/null || rm -f "$lock"
    sleep 1
  done
  if ! is_built "$module"; then
    echo "Building Millrace. The first build downloads its libraries, and takes a few minutes." >&2
    if ! (cd "$root" && mvn -B -q -DskipTests -pl "$module" -am package) </dev/null >"$log" 2>&1; then
      rm -f "$lock"
      tail -n 20 "$log" >&2
      fail "The build failed. It needs JDK 17 or later; its whole log is $log."
    fi
    [[ $module != cli ]] || archive_classes
    printf %s "$root" >"$root/$module/target/launcher.stamp"
  fi
  rm -f "$lock"
}

# The memory that this process may use, in MB: the machine's, or its container's if that is less.
machine_mb() {
  local mb file limit
  if [[ -r /proc/meminfo ]]; then
    mb=$(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo)
  else
    mb=$(($(sysctl -n hw.memsize) >> 20))
  fi
  for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    if [[ -r $file ]] && limit=$(<"$file") && [[ $limit =~ ^[0-9]{1,18}$ ]] && ((limit >> 20 < mb)); then
      mb=$((limit >> 20))
    fi
  done
  echo "$mb"
}

# The heap in MB: room for each reader's pages and, several times over, for its shuffle buffer. The command line
# itself checks the options, so whatever is not understood here is left at its default.
heap_mb() {
  local readers shuffle=64 previous='' argument most
  readers=$(getconf _NPROCESSORS_ONLN)
  ((readers <= 8)) || readers=8
  shopt -s nocasematch
  for argument in "$@"; do
    [[ $argument == --*=* ]] || argument=$previous=$argument
    if [[ $argument =~ ^--parallelism=([1-9][0-9]{0,4})$ ]]; then
      readers=${BASH_REMATCH[1]}
    elif [[ $argument =~ ^--shuffle-memory=([1-9][0-9]{0,6})\ *m ]]; then
      shuffle=${BASH_REMATCH[1]}
    elif [[ $argument =~ ^--shuffle-memory=([1-9][0-9]{0,6})\ *g ]]; then
      shuffle=$((BASH_REMATCH[1] * 1024))
    fi
    previous=${argument##*=}
  done
  local wanted=$((2048 + readers * (256 + 3 * shuffle)))
  most=$(($(machine_mb) * 3 / 5))
  echo $((wanted < most ? wanted : most))
}

# launch MODULE MAIN_CLASS [ARGUMENT ...]
launch() {
  local module=$1 main=$2 heap user=()
  shift 2
  find_java
  build "$module"

  # Standard output is for data, and the JVM would write its warnings there.
  local options=(-Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr -XX:-UsePerfData
    -XX:MetaspaceSize=256m "${opens[@]}")
  if [[ -f $root/$module/target/classes.jsa ]]; then
    options+=(-XX:SharedArchiveFile="$root/$module/target/classes.jsa" '-Xlog:cds*=off:stderr')
  fi
  read -ra user <<<"${MILLRACE_JAVA_OPTS:-}"
  local sized=false
  if [[ ! ${MILLRACE_JAVA_OPTS:-} =~ -Xm[nsx]|RAMPercentage|HeapSize ]]; then
    # A heap that is left to grow costs a third of the rate.
    heap=$(heap_mb "$@")
    options+=("-Xms${heap}m" "-Xmx${heap}m")
    sized=true
    # In a virtual machine the first touch of memory can take a second a gigabyte, which would be measured as reading.
    [[ $module == cli && ${1:-} != bench ]] || options+=(-XX:+AlwaysPreTouch)
  fi
  if [[ ! "${MILLRACE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-}" =~ \+Use[A-Za-z0-9]*GC ]]; then
    options+=(-XX:+UseParallelGC)
    # Each young collection copies the shuffle buffers, so a large young generation makes them rare.
    local young=$((${heap:-0} * 2 / 3)) ratio=8
    # A plain conversion keeps only its row groups, and the first touch of so much memory would cost it more.
    [[ ${1:-} != convert || " $* " == *" --shuffle "* ]] || young=$((young / 3)) ratio=5
    $sized && options+=("-Xmn${young}m" -XX:-UseAdaptiveSizePolicy "-XX:SurvivorRatio=$ratio")
  fi
  # Left alone, the optimizing compiler spends the first ten seconds on Flink's start-up code while the decoder waits.
  # So its thresholds are raised for all but Millrace's own classes, and it inlines less, which lets it finish sooner.
  options+=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4CompileThreshold=600000 -XX:Tier4BackEdgeThreshold=600000
    -XX:CompileCommand=quiet '-XX:CompileCommand=CompileThresholdScaling,io.millrace.*::*,0.05'
    -XX:FreqInlineSize=120 -XX:InlineSmallCode=800)
  if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then
    options+=(-XX:+UseTransparentHugePages)
  fi
  [[ -t 1 ]] && options+=(-Dmillrace.terminal.out=true)
  [[ -t 2 ]] && options+=(-Dmillrace.terminal.err=true)
  # Java 17 takes the encoding of file names from the locale, and in the C locale it cannot open "données".
  [[ $OSTYPE != linux* || $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

  # Flink's Hadoop connector takes every scheme that has no other file system, so only a command on HDFS gets it.
  local hdfs=''
  [[ ! " $*" =~ \ (hdfs|viewfs):/ ]] || hdfs=:$root/cli/target/hdfs/flink-hadoop-fs.jar

  exec "$java" "${options[@]}" ${user[@]+"${user[@]}"} \
    -cp "$(class_path "$module")$hdfs${MILLRACE_CLASSPATH:+:$MILLRACE_CLASSPATH}" "$main" "$@"
}
