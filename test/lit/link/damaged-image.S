// A damaged image is an error, not a crash.
// DEFINE: %{link} = %gwcc -acc -shared %s -o %t.so

// RUN: not %{link} -DMAGIC='"GANGWAX"' 2>&1 | FileCheck %s -DHOW='an image has no header'
// RUN: not %{link} -DBYTES=0 2>&1 | FileCheck %s -DHOW='an image has a wrong size'
// RUN: not %{link} -DBYTES=-16 2>&1 | FileCheck %s -DHOW='an image has a wrong size'
// RUN: not %{link} -DPARTS=-1 2>&1 | FileCheck %s -DHOW='an image has a wrong size'
// RUN: not %{link} -DLENGTH=-8 2>&1 | FileCheck %s -DHOW='a part lies outside its image'
// RUN: not %{link} 2>&1 | FileCheck %s -DHOW='its checksum is wrong'
// CHECK: error: {{.*}}the GPU code of an object is damaged ([[HOW]]{{.*}}); compile the objects again

#ifndef MAGIC
#define MAGIC "GANGWAY"
#endif
#ifndef PARTS
#define PARTS 2
#endif
#ifndef BYTES
#define BYTES end - image
#endif
#ifndef LENGTH
#define LENGTH 8
#endif

  .macro part kind
  .long \kind, 0
  .quad name - image, LENGTH
  .endm

  .section .gangway.images, "aR"
  .balign 16
image:
  .asciz MAGIC
  .quad 0, BYTES, PARTS
  part 4
  part 5
  .balign 16
name:
  .asciz "routine"
  .balign 16
end:
  .section .note.GNU-stack, "", @progbits
