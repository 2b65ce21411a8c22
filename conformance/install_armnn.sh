#!/bin/sh
# Unpack Arm NN 23.08 from Debian 13 into FOLDER, and write FOLDER/bin/python to start it.
#
# The host is an x86_64 Debian whose package lists are up to date. Nothing is installed
# system-wide: Debian 13's Python runs under its own loader and libraries.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
mkdir -p "$1"
folder=$(cd "$1" && pwd)
apt=$folder/apt
libraries=$folder/root/usr/lib/x86_64-linux-gnu

# Use whichever mirror the host uses.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[ -n "$mirror" ] || { echo "no Debian mirror is known: run apt-get update" >&2; exit 1; }

mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial" "$apt/parts" "$folder/bin"
touch "$apt/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
    > "$apt/sources.list"

apt_get_13() {
    apt-get -qq \
        -o Dir::Etc::sourcelist="$apt/sources.list" -o Dir::Etc::sourceparts="$apt/parts" \
        -o Dir::State::lists="$apt/lists" -o Dir::State::status="$apt/status" \
        -o Dir::Cache="$apt/cache" "$@"
}
apt_get_13 update
apt_get_13 install --download-only --no-install-recommends \
    python3-pyarmnn libarmnn-cpuref-backend33 python3-numpy
for package in "$apt"/cache/archives/*.deb; do
    dpkg -x "$package" "$folder/root"
done
rm -r "$apt"

cat > "$folder/bin/python" <<END
#!/bin/sh
exec "$libraries/ld-linux-x86-64.so.2" \\
    --library-path "$libraries:$libraries/blas:$libraries/lapack" \\
    "$folder/root/usr/bin/python3.13" "\$@"
END
chmod +x "$folder/bin/python"
