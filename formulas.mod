!mod$ v1 sum:66374ca810247a94
module formulas
integer(4),parameter::results=34_4
contains
subroutine evaluate(i,r)
integer(4),intent(in)::i
real(8),intent(out)::r(1_8:34_8)
end
end
