#pragma acc routine seq
static int twice(int value) { return 2 * value; }

int puts(const char *text);

int main(void) {
  int field[100], sum = 0;
#pragma acc data copyout(field[0:100]) // COMMENT
  {
#pragma acc parallel loop gang vector \
    vector_length(64) /* COMMENT */ present(field)
    for (int i = 0; i < 100; i++)
      field[i] = twice(i);
    _Pragma("acc kernels loop reduction(+:sum)")
    for (int i = 0; i < 100; i++)
      sum += field[i];
  }
  puts(sum == 9900 && field[99] == 198 ? "ok" : "wrong");
}
