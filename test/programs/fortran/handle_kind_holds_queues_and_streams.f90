! A queue may be of any integer kind, and acc_handle_kind also holds a stream.
program handles
  use openacc
  implicit none
  integer(acc_handle_kind) :: stream, wide
  integer :: narrow, a(100), i

  wide = 1
  narrow = 2
  stream = acc_get_cuda_stream(wide)
  if (kind(stream) /= kind(acc_get_cuda_stream(1))) error stop 'kind'
  if (stream /= acc_get_cuda_stream(1)) error stop 'stream'
  if (acc_get_device_type() == acc_device_nvidia) call acc_set_cuda_stream(3_acc_handle_kind, stream)

  a = 1
  call acc_copyin_async(a, wide)
  call acc_wait_async(wide, narrow)
  !$acc parallel loop present(a) async(narrow)
  do i = 1, 100
    a(i) = a(i) + i
  end do
  call acc_wait_async(narrow, wide)
  call acc_update_self_async(a, 400, wide)
  call acc_wait(wide)
  if (.not. acc_async_test(wide) .or. a(100) /= 101) error stop 'wide queue'

  ! The value -1 means no queue, so the results are there at once.
  wide = -1
  if (wide /= acc_async_sync) error stop 'acc_async_sync'
  !$acc parallel loop present(a) async(wide)
  do i = 1, 100
    a(i) = 2 * a(i)
  end do
  call acc_copyout_async(a, wide)
  if (a(100) /= 202) error stop 'no queue'
  print '(a)', 'ok'
end program
