# An x axis of the binades from 2^x0 to 2^x1. Sets step, for the decades from low to high.
set xrange [x0 : x1]
set xlabel "|x|"
set xtics ()
step = int(ceil((x1 - x0) / 6.0))
do for [n = first_multiple(x0, step) : x1 : step] {
    set xtics add (sprintf("2^{%s%d}", n < 0 ? "−" : "", abs(n)) n)
}
step = stride(high - low, 8)
