// RUN: %gwcc -acc -fsyntax-only -ferror-limit=0 -Xclang -verify %s

double global[4];
// expected-error@+1 {{'enter data' must be inside a function; use 'declare'}}
#pragma acc enter data copyin(global)
// expected-error@+1 {{'copy' is not allowed on a global's 'declare'}}
#pragma acc declare copy(global)

void syntax(double *a, int n) {
  // expected-error@+1 {{expected a directive}}
#pragma acc
  // expected-error@+1 {{unknown OpenACC directive 'paralel'; did you mean 'parallel'?}}
#pragma acc paralel
  // expected-error@+1 {{expected 'data' after 'enter'}}
#pragma acc enter copyin(a)
  // expected-error@+1 {{unknown clause 'copyn' on 'data'; did you mean 'copy'?}}
#pragma acc data copyn(a)
  // expected-error@+1 {{did you mean 'loop'?}}
#pragma acc parallel for
  // expected-error@+1 {{'gang' is not allowed on 'parallel'; it belongs on 'loop' or 'routine'}}
#pragma acc parallel gang
  // expected-error@+1 {{'gang' conflicts with 'seq'}}
#pragma acc parallel loop seq gang
  // expected-error@+1 {{'async' is given twice}}
#pragma acc kernels async(1) async(2)
  // expected-error@+1 {{'n' is already in 'firstprivate'}}
#pragma acc parallel firstprivate(n) reduction(+ : n)
  // expected-error@+1 {{expected ']'}}
#pragma acc data copy(a[0:n)
  // expected-error@+1 {{this ')' closes nothing}}
#pragma acc data copy(a))
  // expected-error@+1 {{expected '(' after 'copy'}}
#pragma acc data copy
  // expected-error@+1 {{expected a variable in 'copy'}}
#pragma acc data copy(a, )
  // expected-error@+1 {{a section has no stride}}
#pragma acc data copy(a[0:n:2])
  // expected-error@+1 {{unexpected '::'}}
#pragma acc data copy(a[::])
  // expected-error@+1 {{each dimension needs its own brackets}}
#pragma acc data copy(a[0:n, 0:n])
  // expected-error@+1 {{a section must end its item}}
#pragma acc data copy(a[0:n].x)
  // expected-error@+1 {{the 'zero' modifier is not allowed in 'copyin'}}
#pragma acc data copyin(zero : a)
  // expected-error@+1 {{'seq' takes no arguments}}
#pragma acc loop seq(1)
  // expected-error@+1 {{unknown reduction operator '/'}}
#pragma acc loop reduction(/ : n)
  // expected-error@+1 {{expected an operator and a colon}}
#pragma acc loop reduction(n)
  // expected-error@+1 {{did you mean 'present'?}}
#pragma acc kernels default(presnt)
  // expected-error@+1 {{'copy' cannot depend on the device}}
#pragma acc kernels device_type(nvidia) copy(a)
  // expected-error@+1 {{unknown device type 'abacus'}}
#pragma acc init device_type(abacus)
  // expected-error@+1 {{'update' needs a clause}}
#pragma acc update async
  if (n)
  // expected-error@+1 {{'wait' cannot be the body of a statement}}
#pragma acc wait
    a[0] = 1;
  // expected-error@+1 {{expected a statement after 'kernels'}}
#pragma acc kernels
}

// expected-error@+1 {{expected a function after 'routine'}}
#pragma acc routine seq
int variable;
// expected-error@+1 {{'routine' names 'missing', but no such function is declared}}
#pragma acc routine(missing)
// expected-error@+1 {{expected a function after 'routine'}}
#pragma acc routine
