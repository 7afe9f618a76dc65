      program sample
c     COMMENT
      integer field(100), total, i
      total = 0
c$acc data copyout(field(1:100))
!$acc parallel loop gang vector
!$acc&vector_length(64) present(field)
      do 10 i = 1, 100
        field(i) = 2 * i
   10 continue
c$acc kernels loop reduction(+:total)
      do 20 i = 1, 100
   20 total = total + field(i)
c$acc end data
      if (total .eq. 10100 .and. field(99) .eq. 198) print *, 'ok'
      end
