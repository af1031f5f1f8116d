// A little of everything that the interpreter does. It prints a hash of each part's results.

var state = 1;
function random(limit) {
	state = (state * 48271) % 2147483647;
	return state % limit;
}

function times(count, make) {
	var all = [];
	for (var i = 0; i < count; i++) all.push(make(i));
	return all;
}

// Strings stay short, since MuJS takes linear time to index one.
function report(part, results) {
	var hash = 0;
	results.map(String).forEach(function (text) {
		for (var i = 0; i < text.length; i++) hash = ((hash << 5) - hash + text.charCodeAt(i)) ^ (hash >>> 27);
	});
	print(part, results.length, hash);
}

function word() {
	return times(2 + random(7), function () { return "abcdeéfgßhiλ".charAt(random(12)); }).join("");
}

function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

function primes(limit) {
	var composite = [], found = [];
	for (var n = 2; n < limit; n++) {
		if (composite[n]) continue;
		found.push(n);
		for (var k = n * n; k < limit; k += n) composite[k] = true;
	}
	return found;
}

report("calls", times(21, fibonacci));
report("arrays", primes(5000));
report("sorting", times(600, word).sort().map(function (w) { return w.toUpperCase(); }));

report("numbers", times(150, function (i) {
	var x = (random(2e6) - 1e6) / (1 + random(999)) * Math.pow(10, i % 30 - 15);
	return [x, parseFloat(String(x)) === x, x.toFixed(3), x.toExponential(6), random(1e9).toString(2 + i % 35)];
}));

report("regexps", times(200, function () {
	return times(6, word).join(" ").replace(/([a-e]+)[^a-e ]{1,2}(?=\w)|\b(h|i)\S*?/gi, "<$2$1>");
}));

report("json", times(100, function (i) {
	var record = {id: i, tags: times(3, word), day: new Date(random(2e9) * 1000).toISOString()};
	record[word()] = encodeURIComponent(word());
	return JSON.stringify(JSON.parse(JSON.stringify(record)));
}));

report("compiling", times(400, function (i) {
	var source = "var a = " + random(1000) + "; switch (a % 3) { case 0: throw a << 3; case 1: a = ~a >> 1; } a * " + i;
	try {
		return eval(source);
	} catch (thrown) {
		return -thrown;
	}
}));
