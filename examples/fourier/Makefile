# make: fourier, with OpenACC. make fourier-serial: the same source without.
ifeq ($(origin CXX),default)
CXX = gwc++
endif
CXXFLAGS ?= -O3
ACCFLAGS ?= -acc -Minfo=accel

fourier: fourier.cpp
	$(CXX) $(CXXFLAGS) $(ACCFLAGS) $< -o $@

fourier-serial: fourier.cpp
	$(CXX) $(CXXFLAGS) -g $< -o $@

clean:
	$(RM) fourier fourier-serial

.PHONY: clean
