# The part of ./carbyne that only a source checkout has. It builds $program if a source is newer than
# the last build, and then sets jars and bundle.

modules=(api index format core load hadoop tpch spark cli)
case $program in
  bench) modules+=(sdk bench) ;;
  tags) modules+=(hbase tags) ;;
  tagbench) modules+=(hbase tagbench) ;;
esac
module=carbyne-$program
target=$home/$module/target
projects=$module
stamp=$target/built
if [[ $command == serve ]]; then
  modules+=(spark-bundle)
  projects+=,carbyne-spark-bundle
  stamp=$home/carbyne-spark-bundle/target/built
fi

is_built() {
  local name found sources=("$home/pom.xml")
  for name in "${modules[@]}"; do
    found=("$home/carbyne-$name"/target/*.jar)
    [[ -f ${found[0]} ]] || return 1
    sources+=("$home/carbyne-$name/pom.xml" "$home/carbyne-$name/src/main")
  done
  [[ -f $stamp && -z $(find "${sources[@]}" -newer "$stamp" -print -quit 2>/dev/null) ]]
}

build() {
  echo "Building $module..." >&2
  mkdir -p "$target"
  # Dated before the build, so that an edit made during it is built next time.
  touch "$target/building"
  if ! (cd "$home" && ./mvnw -B -q -Dquick -DskipTests package -pl "$projects" -am) \
    </dev/null >"$target/build.log" 2>&1; then
    cat "$target/build.log" >&2
    fail "The build failed. Maven's messages are above."
  fi
  mv "$target/building" "$stamp"
}

is_built || build

version=$(sed -n 's/^version=//p' "$target/maven-archiver/pom.properties")
IFS=: read -ra jars <<<"$(<"$target/class-path")"
jars+=("$target/$module-$version.jar")
bundle=$home/carbyne-spark-bundle/target/carbyne-spark-bundle-$version.jar
