#!/usr/bin/env bash
# Tests the AVX-512 back end on any host, in a Linux that Bochs boots. qemu and valgrind lack
# those instructions. Bochs is slow, so this runs the plain sums, and each kind of call on a few series.
set -euo pipefail
tests=$(cargo test --release --lib --no-run --message-format=json | grep -oP '"executable":"\K[^"]+')
make
# shellcheck source=.ci/common.sh
. .ci/common.sh

mkdir -p root/bin iso/isolinux
cp "$tests" root/tests
for program in tests/c/statuses examples/c/profit; do
    cc -O1 -I"$repo/include" "$repo/$program.c" "$repo/target/dist/libmax_profit.a" -lm -o "root/${program##*/}"
done
ldd root/tests root/statuses | grep -oP '\s\K/\S+' | sort -u | xargs cp --parents -L -t root
cp /bin/busybox root/bin
cat >root/init <<'END'
#!/bin/busybox sh
export EXPECTED_BACKENDS="avx512 avx2 sse2 portable"
/tests --test-threads 1 --color never plain:: back_ends:: copy_alike the_back_ends_are a_position_is_held &&
    /statuses && /profit 7 1 5 3 6 4 && echo "ALL PASSED"
/bin/busybox sleep 1
/bin/busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >iso/initrd

cp "$KERNEL" iso/kernel
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 iso/isolinux
# The last two options keep Linux off CPU features that it cannot use under Bochs.
echo "default /kernel initrd=/initrd console=ttyS0 quiet noxsaves clearcpuid=xsavec,pku,fsrm" >iso/isolinux/isolinux.cfg
xorriso -as mkisofs -quiet -o boot.iso -b isolinux/isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table iso

cat >bochsrc <<'END'
cpu: model=corei7_icelake_u, ips=200000000
megs: 512
display_library: term
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.txt
speaker: enabled=0
sound: driver=dummy
panic: action=fatal
log: bochs.log
END
# Debian's build starts in its debugger, wants a terminal, and fails when the guest powers off.
echo continue >commands
TERM=xterm timeout 1200 script -qc "bochs -q -f bochsrc -rc commands" /dev/null </dev/null >screen.txt || true

cat serial.txt
for line in every_kind_of_call the_back_ends_are_those_expected "avx512 back end" "ALL PASSED"; do
    grep -q "$line" serial.txt || { tail bochs.log; echo "missing under Bochs: $line" >&2; exit 1; }
done
