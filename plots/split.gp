# The error and its two causes against |x|. Reads: data (a block of "log2 x, log10 error" for each
# of three line styles), and the window of binades.gp.
load 'plots/binades.gp'
pad = 0.025 * (high - low)
set yrange [low - pad : high + pad]
set label 1 "absolute error"
set ytics ()
do for [n = first_multiple(low, step) : high : step] { set ytics add (power(n) n) }

plot for [i = 1 : 3] data index i - 1 using 1:2 with lines linestyle i
