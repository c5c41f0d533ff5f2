//! What only some languages have: other ways to a name, terminators, macros, shebangs.

use carve_syntax::{EditError, Language, LookupError, Side, Token};

use crate::support::Op::*;
use crate::support::{apply, check, check_refused, parse};

#[test]
fn a_file_is_known_by_its_name_or_its_text() {
    #[rustfmt::skip]
    let cases = [
        ("bin/run", "#!/usr/bin/env python3\n", "python"),
        ("bin/run", "#!/usr/bin/python3.12 -u\n", "python"),
        ("bin/run", "#! /bin/sh\n", "bash"),
        ("bin/run", "#!/usr/bin/env -S LANG=C ruby -w\n", "ruby"),
        ("bin/run", "#!/usr/bin/env node", "javascript"),
        ("bin/run", "#!/usr/bin/env -S deno run\n", "typescript"),
        ("bin/run", "#!/usr/bin/php\n<?php\n", "php"),
        ("bin/run", "#!/usr/bin/perl\n", "text"),
        ("run.txt", "#!/bin/sh\n", "text"),
        ("LICENSE", "python\n", "text"),
        ("app/Rakefile", "", "ruby"),
        ("a.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n/* A class of its own:\n */\nint f(void);\n", "c"),
        ("a.h", "class Jar {\n};\n", "cpp"),
        ("a.h", "#include <vector>\n", "cpp"),
    ];
    for (path, text, language) in cases {
        assert_eq!(Language::of_file(path, text).name(), language, "{text}");
    }
}

#[test]
fn a_name_is_found_as_a_programmer_would_spell_it() {
    // A path, its text, an ID, and how the source of its node starts.
    #[rustfmt::skip]
    let cases = [
        ("a.rs", "impl<T> a::Tank<T> { fn f() {} }", "Tank::f", "fn f"),
        ("a.rs", "impl A for T { fn f() { 1 } }\nimpl B for T { fn f() { 2 } }", "impl B for T::f", "fn f() { 2"),
        ("a.rs", "mod m { struct T; impl T { fn f() {} } }", "m::T::f", "fn f"),
        ("a.rs", "struct T;\nimpl T {}", "T", "struct"),
        ("a.go", "func (*Van[T]) Load() {}\nfunc Load() {}", "Van::Load", "func (*Van"),
        ("a.go", "func (*Van[T]) Load() {}\nfunc Load() {}", "Load", "func Load"),
        ("a.c", "int f(void);\nint f(void) { return 1; }", "f", "int f(void) {"),
        ("a.c", "int f(void);", "f", "int f(void);"),
        ("a.c", "typedef struct jar { int w; } jar_t;", "jar::w", "int w"),
        ("a.c", "typedef struct jar jar;\nstruct jar { int w; };", "jar::w", "int w"),
        ("a.c", "static int (*pick(int n))(void) { return 0; }", "pick", "static"),
        ("a.c", "API_CALL(int) WINAPI run(void) { return 0; }", "run", "API_CALL"),
        ("a.c", "NO_INLINE\nstatic void run(void) {}", "run", "NO_INLINE"),
        ("a.c", "MAKE_GETTER(size)\nvoid run(void) {}", "run", "void"),
        ("a.c", "SHOP_DEPRECATED(2)\nvoid run(void) {}", "run", "SHOP"),
        ("a.c", "RETURNS(int)\nrun(void) {}", "run", "RETURNS"),
        ("a.c", "BEGIN_DECLS\nvoid run(void) {}", "run", "void"),
        ("a.c", "#if A\nvoid run(long n) {\n#else\nvoid run(int n) {\n#endif\n}\nvoid b(void) {}", "b", "void b"),
        ("a.cpp", "namespace a::b { void T::f() {} }", "a::b::T::f", "void T"),
        ("a.cpp", "namespace a { void T::f() {} }", "T::f", "void T"),
        ("a.cpp", "void a::T<U>::f() {}", "a::T::f", "void a"),
        ("a.cpp", "struct T { T(); ~T(); };\nT::T() {}\nT::~T() {}", "T::~T", "T::~T"),
        ("a.cpp", "T::operator bool() const { return 1; }", "T::operator bool", "T::"),
        ("a.cpp", "bool operator < (T a, T b) { return 1; }", "operator<", "bool"),
        ("a.cpp", "namespace { void f() {} }", "f", "void"),
        ("a.cpp", "TEST_F(Jar, Opens) {}\nTEST_F(Jar, Shuts) {}", "TEST_F(Jar, Shuts)", "TEST_F(Jar, S"),
        ("a.cs", "namespace A.B { class C { void F() {} } }", "A::B::C::F", "void"),
        ("a.cs", "namespace A.B;\nclass C { void F() {} }", "C::F", "void"),
        ("a.cs", "partial class C { void F() {} }\npartial class C { void G() {} }", "C::G", "void G"),
        ("a.rb", "module A\n  class B\n    def self.f; end\n    def f; end\n  end\nend", "B::self.f", "def self"),
        ("a.rb", "class A\n  def f; end\nend\nclass A\n  def g; end\nend", "A::g", "def g"),
        ("a.php", "<?php class A { private $size; }", "A::size", "private"),
        ("a.php", "<?php class A { private $size; function size() {} }", "A::size", "function"),
        ("a.kt", "fun List<A>?.top() {}", "top", "fun"),
        ("a.kt", "class A {\n  companion object {\n    fun f() {}\n  }\n}", "A::Companion::f", "fun"),
        ("a.kt", "fun a() {}\n\n@Suppress(\"x\")\nprivate fun W.b() {\n  c()\n}\n\n@Suppress(\"x\")\nprivate fun d() {}\n", "W::b", "@Suppress"),
        ("a.kt", "package a\n\npublic abstract class A {\n  public abstract fun b()\n}\n", "A", "public abstract class"),
        ("a.kt", "object A {\n  public open class B {\n    private companion object {\n      fun c() {}\n    }\n  }\n}\n", "A::B::c", "fun c"),
        ("a.swift", "extension A.B { func f(_ a: Int, to b: Int) {}\n func f() {} }", "A::B::f(_:to:)", "func f(_"),
        ("a.ts", "declare module 'm' { export function f(): void }", "m::f", "export"),
    ];
    let wrong = Vec::from_iter(cases.iter().filter_map(|&(path, text, id, start)| {
        let document = parse(path, text);
        let found = document.find(id).map(|it| it.source().to_owned());
        let errors = document.syntax_errors();
        let is_right = found.as_ref().is_ok_and(|it| it.starts_with(start)) && errors.is_empty();
        (!is_right).then(|| format!("{text}\n{id}: {found:?} {errors:?}"))
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn namesakes_in_different_blocks_are_ambiguous_and_each_has_an_id() {
    #[rustfmt::skip]
    let cases = [
        ("a.rs", "impl A for T { fn f() {} }\nimpl B for T { fn f() {} }"),
        ("a.rs", "struct T { f: u8 }\nimpl T { fn f() {} }"),
        ("a.go", "func (T) f() {}\nfunc (*T) f() {}"),
        ("a.cpp", "struct T { void f() {} };\nvoid T::f(int) {}"),
        ("a.cpp", "namespace T { void f() {} }\nnamespace T { void f() {} }"),
        ("a.swift", "class T { func f() {} }\nextension T { func f(a: Int) {} }"),
    ];
    for (path, text) in cases {
        let document = parse(path, text);
        let Err(LookupError::Ambiguous(ids)) = document.find("T::f") else {
            panic!("{text}");
        };
        let found = |id: &String| document.find(&id[path.len() + 2..]).unwrap();
        assert_eq!(ids.len(), 2, "{text}");
        assert_ne!(found(&ids[0]), found(&ids[1]), "{text}");
    }
}

#[test]
fn a_shorter_spelling_never_takes_over_an_id() {
    // The first named node's ID must fail or stay with it, in the second text.
    #[rustfmt::skip]
    let cases = [
        ("a.c", "int f(void);\n", "int f(void);\nint f(void) { return 1; }\n"),
        ("a.c", "int f(void) { return 1; }\nint f(void);\n", "int f(void);\n"),
        ("a.cs", "class C {}\nnamespace N { class C { int a; } }\n", "namespace N { class C { int a; } }\n"),
        ("a.kt", "fun top() {}\nfun A.top() {}\n", "fun A.top() {}\n"),
    ];
    for (path, before, after) in cases {
        let (before, after) = (parse(path, before), parse(path, after));
        let first = before.root().children().next().unwrap();
        let found = after.find(&first.inner_id()).ok();
        assert!(
            found.is_none_or(|it| it.source() == first.source()),
            "{first:?}"
        );
    }
}

#[test]
fn a_name_is_placed_where_it_is_declared() {
    for (path, text, id, offset) in [
        ("a.go", "func (l *Load) Load() {}", "Load::Load", 15),
        ("a.cpp", "Jar::Jar() {}", "Jar::Jar", 5),
        ("a.c", "typedef struct {int a;} jar;", "jar", 24),
    ] {
        let range = parse(path, text).find(id).unwrap().name_range();
        assert_eq!(range.map(|it| it.start), Some(offset), "{text}");
    }
    let document = parse("a.c", "SHOP_API int f(void) NOTE(\"SHOP_API\");\n");
    assert!(matches!(document.token(0..8), Token::Identifier(_)));
    assert_eq!(document.token(27..35), Token::Other);
}

#[test]
#[rustfmt::skip]
fn attributes_and_comments_go_with_their_definition() {
    check(&[
        ("a.rs", "#[cfg(a)]\nconst A: u8 = 1;\n", Update("A", "const A: u8 = 2;"), "#[cfg(a)]\nconst A: u8 = 2;\n"),
        ("a.rs", "//! Crate.\nfn a() {}\nfn b() {}\n", Delete("a"), "//! Crate.\nfn b() {}\n"),
        ("a.rs", "fn a() {}\n\n/// B.\n\n#[test]\nfn b() {}\n", Delete("b"), "fn a() {}\n"),
        ("a.rs", "/// A.\nfn a() {}\n", Update("a", "/// B.\nfn a() {}"), "/// B.\nfn a() {}\n"),
        ("a.rs", "/// A.\n#[a]\nfn a() {}\n", Update("a", "/// B.\nfn a() {}"), "/// B.\n#[a]\nfn a() {}\n"),
        ("a.rs", "#[a]\n/// A.\nfn a() {}\n", Update("a", "#[b]\nfn a() {}"), "#[b]\n/// A.\nfn a() {}\n"),
        ("a.rs", "#[a]\n/// A.\nfn a() {}\n", Update("a", "/// B.\nfn a() {}"), "/// B.\n#[a]\nfn a() {}\n"),
        ("a.ts", "class A {\n  @B()\n  f() {}\n}\n", Update("A::f", "f(a) {}"), "class A {\n  @B()\n  f(a) {}\n}\n"),
        ("a.ts", "export interface A {}\n", Update("A", "interface A { b: 1 }"), "export interface A { b: 1 }\n"),
        ("A.java", "class A {\n  @B\n  public int f() {}\n}\n", Update("A::f", "int f() {}"), "class A {\n  @B\n  int f() {}\n}\n"),
        ("a.cs", "class A {\n  [B]\n  int F() {}\n}\n", Update("A::F", "long F() {}"), "class A {\n  [B]\n  long F() {}\n}\n"),
        ("a.php", "<?php\nclass A {\n  #[B]\n  private $f;\n}\n", Update("A::f", "public $f;"), "<?php\nclass A {\n  #[B]\n  public $f;\n}\n"),
        ("a.php", "<?php\n// Copyright 2026.\nfunction a() {}\nfunction b() {}\n", Delete("a"), "<?php\n// Copyright 2026.\nfunction b() {}\n"),
        ("a.kt", "@B(1)\nfun f() {}\n", Update("f", "fun f(a: A) {}"), "@B(1)\nfun f(a: A) {}\n"),
        ("a.kt", "interface A {\n  fun a()\n\n  /** B. */\n  // Why.\n  fun b()\n}\n", Delete("A::b"), "interface A {\n  fun a()\n}\n"),
        ("a.kt", "@B\n@C(1)\npublic open class A\n", Update("A", "internal class A"), "@B\n@C(1)\ninternal class A\n"),
        ("a.kt", "@B // Why.\npublic open class A\n", Update("A", "class A"), "@B // Why.\nclass A\n"),
        ("a.kt", "/** A. */\n@B\nprivate fun a() {}\nfun b() {}\n", Delete("a"), "fun b() {}\n"),
        ("a.swift", "@objc\nfunc f() {}\n", Update("f", "func f(a: A) {}"), "@objc\nfunc f(a: A) {}\n"),
        ("a.swift", "let a = 1\n// MARK: B\nfunc b() {}\nfunc c() {}\n", Delete("b"), "let a = 1\n// MARK: B\nfunc c() {}\n"),
        ("a.cpp", "[[nodiscard]] int f() {}\n", Update("f", "long f() {}"), "[[nodiscard]] long f() {}\n"),
        ("a.cpp", "[[nodiscard]] int f() {}\n", Update("f", "template <class T>\nT f() {}"), "template <class T>\n[[nodiscard]] T f() {}\n"),
        ("a.cpp", "template <class T>\n[[nodiscard]] T f() {}\n", Update("f", "template <class U>\nU f() {}"), "template <class U>\n[[nodiscard]] U f() {}\n"),
        ("a.rb", "# frozen_string_literal: true\ndef a; end\ndef b; end\n", Delete("a"), "# frozen_string_literal: true\ndef b; end\n"),
        ("a.rb", "class A\n  # A.\n  def a; end\n\n  def b; end\nend\n", Delete("A::a"), "class A\n  def b; end\nend\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn separators_and_terminators_are_put_right() {
    check(&[
        ("a.ts", "type A = { a: 1, b: 2 }\n", Update("A::a", "a: 3"), "type A = { a: 3, b: 2 }\n"),
        ("a.ts", "interface A {\n  a: 1;\n}\n", End("A", "b: 2"), "interface A {\n  a: 1;\n  b: 2;\n}\n"),
        ("a.ts", "enum A {\n  B\n}\n", End("A", "C"), "enum A {\n  B,\n  C\n}\n"),
        ("a.rs", "struct A {}\n", End("A", "b: u8"), "struct A {\n    b: u8,\n}\n"),
        ("a.rs", "enum A { B, C }\n", Delete("A::C"), "enum A { B }\n"),
        ("a.rs", "fn f() {\n    match a {\n        1 => b\n    }\n}\n", After(":3", "2 => c"), "fn f() {\n    match a {\n        1 => b,\n        2 => c,\n    }\n}\n"),
        ("a.go", "var a = []int{}\n", End("a", "1"), "var a = []int{\n\t1,\n}\n"),
        ("a.go", "type A struct{}\n", End("A", "B int"), "type A struct{\n\tB int\n}\n"),
        ("a.go", "type A struct {\n\tX, Y int\n}\n", Delete("A::X"), "type A struct {\n\tY int\n}\n"),
        ("a.go", "const (\n\tA = 1\n)\n", After("A", "B = 2"), "const (\n\tA = 1\n\tB = 2\n)\n"),
        ("A.java", "enum A {\n  B;\n}\n", End("A", "C"), "enum A {\n  B,\n  C;\n}\n"),
        ("A.java", "enum A {\n  B;\n}\n", End("A", "void f() {}"), "enum A {\n  B;\n\n  void f() {}\n}\n"),
        ("A.java", "enum A {\n  B\n}\n", End("A", "void f() {}"), "enum A {\n  B;\n\n  void f() {}\n}\n"),
        ("A.java", "class A {\n  int a = 1, b;\n}\n", Delete("A::a"), "class A {\n  int b;\n}\n"),
        ("a.kt", "enum class A {\n  B,\n}\n", End("A", "fun f() {}"), "enum class A {\n  B;\n\n  fun f() {}\n}\n"),
        ("a.c", "struct a {\n  int b;\n};\n", Update("a", "struct a {\n  long b;\n}"), "struct a {\n  long b;\n};\n"),
        ("a.c", "int a, *b;\n", Delete("a"), "int *b;\n"),
        ("a.c", "enum a {\n  B\n};\n", End("a", "C"), "enum a {\n  B,\n  C\n};\n"),
        ("a.c", "enum a {\n  B,\n#if X\n  C,\n#endif\n  D\n};\n", Delete("a::D"), "enum a {\n  B,\n#if X\n  C,\n#endif\n};\n"),
        ("a.c", "enum a {\n  B,\n#if X\n  C,\n#endif\n};\n", End("a", "D"), "enum a {\n  B,\n#if X\n  C,\n#endif\n  D,\n};\n"),
        ("A.java", "enum A {\n  B;\n\n  void f() {}\n}\n", Delete("A::f"), "enum A {\n  B;\n}\n"),
        ("a.cpp", "void a() {};\n", After("a", "void b() {}"), "void a() {};\n\nvoid b() {}\n"),
        ("a.swift", "switch a {\ncase 1:\n  b()\n}\n", Delete(":3"), "switch a {\ncase 1:\n  break\n}\n"),
        ("a.swift", "enum A {\n  case b(Int), c\n}\n", Delete("A::b"), "enum A {\n  case c\n}\n"),
        ("a.swift", "let a = [\"b\": 1]\n", End("a", "\"c\": 2"), "let a = [\"b\": 1, \"c\": 2]\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_insert_lands_where_it_works() {
    check(&[
        ("a.h", "#ifndef A\n#define A\n\nint a;\n\n#endif\n", End("", "int b;"), "#ifndef A\n#define A\n\nint a;\nint b;\n\n#endif\n"),
        ("a.cs", "namespace N;\n\nclass A {}\n", End("", "class B {}"), "namespace N;\n\nclass A {}\n\nclass B {}\n"),
        ("a.php", "<?php\nfunction a() {}\n?>\n", End("", "function b() {}"), "<?php\nfunction a() {}\n\nfunction b() {}\n?>\n"),
        ("a.php", "<?php\nnamespace N;\n\nfunction a() {}\n", Start("", "use B;"), "<?php\nnamespace N;\n\nuse B;\n\nfunction a() {}\n"),
        ("a.go", "package a\n\nfunc a() {}\n", Start("", "import \"b\""), "package a\n\nimport \"b\"\n\nfunc a() {}\n"),
        ("a.go", "package a\n\nimport \"b\"\n\nfunc a() {}\n", Start("", "func c() {}"), "package a\n\nimport \"b\"\n\nfunc c() {}\n\nfunc a() {}\n"),
        ("a.go", "func a() {\n\tif b {\n\t\tc()\n\t} else {\n\t\td()\n\t}\n}\n", End(":2", "e()"), "func a() {\n\tif b {\n\t\tc()\n\t\te()\n\t} else {\n\t\td()\n\t}\n}\n"),
        ("a.cpp", "class A {\npublic:\n    int a;\n};\n", Start("A", "int b;"), "class A {\npublic:\n    int b;\n    int a;\n};\n"),
        ("a.cpp", "class A {\n public:\n  int a;\n};\n", End("A", "private:\n  int b;"), "class A {\n public:\n  int a;\n private:\n  int b;\n};\n"),
        ("a.rs", "struct T {\n    a: u8,\n}\n\nimpl T {\n    fn f() {}\n}\n", End("T", "fn g() {}"), "struct T {\n    a: u8,\n}\n\nimpl T {\n    fn f() {}\n\n    fn g() {}\n}\n"),
        ("a.rs", "struct T;\n\nimpl T {\n    fn f() {}\n}\n", End("T", "fn g() {}"), "struct T;\n\nimpl T {\n    fn f() {}\n\n    fn g() {}\n}\n"),
        ("a.go", "type T struct{}\n\nfunc (T) a() {}\n\nfunc b() {}\n", End("T", "func (T) c() {}"), "type T struct{}\n\nfunc (T) a() {}\n\nfunc (T) c() {}\n\nfunc b() {}\n"),
        ("a.rb", "def a\n  \"b\"\nend\n", Start("a", "c"), "def a\n  c\n  \"b\"\nend\n"),
        ("a.rb", "class A\nend\n", End("A", "def b\nend"), "class A\n  def b\n  end\nend\n"),
        ("a.rb", "class A; end\n", End("A", "def b\nend"), "class A;\n  def b\n  end\nend\n"),
        ("a.rb", "def a\n  b\nrescue\n  c\nend\n", End("a", "d"), "def a\n  b\n  d\nrescue\n  c\nend\n"),
        ("a.cs", "class A\n{\n    #region B\n    int b;\n    #endregion\n}\n", After("A::b", "int c;"), "class A\n{\n    #region B\n    int b;\n    int c;\n    #endregion\n}\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn strings_and_directives_keep_their_columns() {
    check(&[
        ("a.rb", "class A\n  def a; end\nend\n", Update("A::a", "def a\n  b(<<X, <<-Y)\n1\nX\n  2\n  Y\nend"), "class A\n  def a\n    b(<<X, <<-Y)\n1\nX\n  2\n  Y\n  end\nend\n"),
        ("a.rb", "A = <<~X # Why.\n  a\nX\nB = 1\n", Delete("A"), "B = 1\n"),
        ("a.rb", "A = <<~X\n  a\nX\n", After("A", "B = 1"), "A = <<~X\n  a\nX\nB = 1\n"),
        ("a.rb", "class A\n  B = 1\nend\n", Update("A::B", "B = <<X\nb\nX"), "class A\n  B = <<X\nb\nX\nend\n"),
        ("a.rb", "class A\n  def a; end\nend\n", Update("A::a", "def a\n=begin\nb\n=end\nend"), "class A\n  def a\n=begin\nb\n=end\n  end\nend\n"),
        ("a.php", "<?php\nclass A {\n  const B = 1;\n}\n", Update("A::B", "const B = <<<'X'\n b\nX;"), "<?php\nclass A {\n  const B = <<<'X'\n b\nX;\n}\n"),
        ("a.go", "func a() {\n\tb()\n}\n", Update(":2", "b(`c\n    d`)"), "func a() {\n\tb(`c\n    d`)\n}\n"),
        ("A.java", "class A {\n  String b;\n}\n", Update("A::b", "String b = \"\"\"\n  c\n\"\"\";"), "class A {\n  String b = \"\"\"\n  c\n\"\"\";\n}\n"),
        ("a.cs", "class A {\n  string b;\n}\n", Update("A::b", "string b = $\"\"\"\n  {c}\n  \"\"\";"), "class A {\n  string b = $\"\"\"\n  {c}\n  \"\"\";\n}\n"),
        ("a.kt", "class A {\n  val b = 1\n}\n", Update("A::b", "val b = \"\"\"\nc\n\"\"\""), "class A {\n  val b = \"\"\"\nc\n\"\"\"\n}\n"),
        ("a.swift", "class A {\n  let b = 1\n}\n", Update("A::b", "let b = #\"\"\"\nc\n\"\"\"#"), "class A {\n  let b = #\"\"\"\nc\n\"\"\"#\n}\n"),
        ("a.cpp", "struct A {\n  void b() {}\n};\n", Update("A::b", "void b() {\n#if C\n  d(R\"x(\ne)x\");\n#endif\n}"), "struct A {\n  void b() {\n#if C\n    d(R\"x(\ne)x\");\n#endif\n  }\n};\n"),
        ("a.c", "void a() {\n  b();\n}\n", End("a", "#if C\nd();\n#endif"), "void a() {\n  b();\n#if C\n  d();\n#endif\n}\n"),
        ("a.c", "void a() {\n#if C\n  b();\n#endif\n}\n", End("a", "d();"), "void a() {\n#if C\n  b();\n#endif\n  d();\n}\n"),
        ("a.c", "#if A\n#define B 1\n#endif\n", After("B", "#define C 2"), "#if A\n#define B 1\n#define C 2\n#endif\n"),
        ("a.cpp", "namespace a {\n#if B\nint c;\n#endif\n}\n", End("a", "int d;"), "namespace a {\n#if B\nint c;\n#endif\nint d;\n}\n"),
        ("a.go", "func a() {\n\tb()\n}\n", End("a", "c:\n\tfor {\n\t\td()\n\t}"), "func a() {\n\tb()\nc:\n\tfor {\n\t\td()\n\t}\n}\n"),
        ("a.rs", "mod a {\n    fn b() {\n        \"c\n  d\";\n    }\n}\n\nfn e() {}\n", Move("a::b", Side::After, "e"), "mod a {}\n\nfn e() {}\n\nfn b() {\n    \"c\n  d\";\n}\n"),
    ]);
}

/// Each is a whole file.
#[rustfmt::skip]
const VALID: &[(&str, &str)] = &[
    ("a.ts", "const a = <T>(b: T) => <U>b;\nclass A { accessor b = 1; }\nexport type * from 'c';"),
    ("a.d.ts", "export const a: number;\nexport function b(): void;"),
    ("a.rs", "#!/usr/bin/env cargo\nunsafe extern \"C\" { pub safe fn a(); }\nfn b() { if let A = c && d { &raw const e; } }"),
    ("a.go", "package a\ntype A[T any] = []T\nfunc b() { for range 3 {}; c(\n1,\n) }"),
    ("A.java", "class A { int b(Object c) { return switch (c) { case D(int e) when e > 1 -> 1; default -> 2; }; } Class<?> f = int[].class; }"),
    ("a.c", "TEST(a, b) { int c = va_arg(d, char *); list_for_each(e, f) { g(16 KB, op(+, 1)); } }"),
    ("a.c", "#ifdef __cplusplus\nextern \"C\" {\n#endif\nlocal int a(UNUSED int b) NOTHROW;\n#ifdef __cplusplus\n}\n#endif"),
    ("a.c", "int a[] = {\n#ifdef B\n1,\n#else\n2,\n#endif\n};\n#define C /* d */ 1\n#if 0\nit's prose\n#endif"),
    ("a.c", "struct a { HEAD_FIELDS\n int b; LIST_ENTRY(a) c; } PACKED;\nstatic int __init d(void) { do STEP(1) while (e); return 0; }"),
    ("a.c", "void a(void) { printf(\"%\" PRIu64 \"\\n\", b); U32 const c = (U32)MAX; BYTE *d; DWORD E; }"),
    ("a.cpp", "class A : public B {\n  Q_OBJECT\n public:\n  MOCK_METHOD(void, c, (int), (const));\n  void d(E f = {}) const LOCKS_HELD(g);\n  std::vector<int> h GUARDED_BY(i);\n signals:\n  void j();\n public slots:\n  void k();\n};"),
    ("a.cpp", "void a() { auto b = new C*[2]; (d->*e)(); emit f(); EXPECT_THROW({ g(); }, H); struct I { I(int j) {} }; }"),
    ("a.cs", "class A(int b) { int[] c = [1, ..d]; string E { get; init; } = \"\"; void F() { var @if = 1; } }"),
    ("a.rb", "def a(end:, if: 1) = b.end\nc = { end: 1, do: 2 }\ncase d\nin {e:} then 1\nend"),
    ("a.php", "<p><?= $a ?></p>\n<?php if ($b): ?>c<?php endif; readonly class D { const int E = 1; }"),
    ("a.kt", "class A { fun b() {} }\n@C(d = [])\nfun e(f: @Composable () -> Unit) { val g = \"\"\"\n\"\"\" }"),
    ("a.swift", "actor A { func b() async throws -> some C { if let d { try await e() } } }\n#Preview { F() }"),
];

#[test]
fn valid_code_is_taken() {
    let wrong = Vec::from_iter(VALID.iter().filter_map(|&(path, text)| {
        let result = apply(&parse(path, ""), &[Update("", text)]);
        Some(format!("{text}\n{:?}", result.err()?))
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn invalid_code_is_refused_though_a_grammar_may_take_it() {
    check_refused(|error| matches!(error, EditError::Syntax(_)), &[
        ("a.ts", "", End("", "const a: number;")),
        ("a.ts", "", End("", "let a = 1;\nlet a = 2;")),
        ("a.rs", "", End("", "let a = 1;")),
        ("a.rs", "", End("", "fn a() { b(")),
        ("a.go", "package a\n", End("", "b := 1")),
        ("a.go", "package a\nvar b = 1\n", End("", "import \"c\"")),
        ("a.go", "const (\n\tA = 1\n)\n", Update("A", "const A = 2")),
        ("a.go", "package a\n", End("", "func a() {\n\tif b {\n\t}\n\telse {\n\t}\n}")),
        ("a.go", "package a\n", End("", "func a()\n{\n}")),
        ("a.go", "package a\n", End("", "var a = []int{\n\t1\n}")),
        ("a.go", "package a\n", End("", "var a = \"b\nc\"")),
        ("A.java", "class A {}\n", End("", "return 1;")),
        ("A.java", "class A {}\n", End("A", "void a() { try {} }")),
        ("A.java", "class A {}\n", End("A", "void a() { else b; }")),
        ("A.java", "class A {}\n", End("A", "String a = \"b\nc\";")),
        ("a.c", "", End("", "return 1;")),
        ("a.c", "", End("", "void a() {\n  int b\n  int c;\n}")),
        ("a.c", "", End("", "void a() {\n  b = MAX\n  c();\n}")),
        ("a.c", "", End("", "void a() {\n  b()\n  c();\n}")),
        ("a.c", "", End("", "void a() {\n  else b;\n}")),
        ("a.c", "", End("", "#ifdef A\nint b;")),
        ("a.c", "", End("", "#endif")),
        ("a.c", "", End("", "/* a")),
        ("a.cpp", "struct A {};\n", End("A", "int a() { return 1 }")),
        ("a.cs", "class A {}\n", End("A", "void B() { try {} }")),
        ("a.rb", "", End("", "def a\nend\nend")),
        ("a.rb", "", End("", "a = <<X\nb")),
        ("a.php", "<?php\n", End("", "function a() { try {} }")),
        ("a.kt", "", End("", "fun a() {\n  val b =\n}")),
        ("a.kt", "", End("", "val a = \"b\nc\"")),
        ("a.swift", "", End("", "func a() {\n  let b =\n}")),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_a_grammar_cannot_read_elsewhere_blocks_nothing_and_hides_nothing() {
    for odd in ["TABLE(a, 1) TABLE(b, 2) @ x\n", "void o(void) { SWITCH_ON x OF 1: y(); DONE }\n", "int o[] = { EACH(1) EACH(2) };\n"] {
        for text in [format!("{odd}\nint f(void) {{\n  return 1;\n}}\n"), format!("int f(void) {{\n  return 1;\n}}\n\n{odd}")] {
            let document = parse("a.c", &text);
            assert_ne!(document.syntax_errors(), [], "{text}");
            let edited = apply(&document, &[Update("f", "int f(void) {\n  return 2;\n}")]).unwrap();
            assert_eq!(edited.document.text(), text.replace("return 1", "return 2"));
            let broken = apply(&document, &[Update("f", "int f(void) {\n  return 2\n}")]);
            assert!(matches!(broken, Err(EditError::Syntax(_))), "{text}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn typescript_that_the_grammar_misreads_keeps_its_spans() {
    for path in ["a.ts", "a.tsx", "a.d.ts"] {
        check(&[
            (path, "interface A {\n  a: string\n  <T>(x: T): T\n}\nlet b\n", Delete("A"), "let b\n"),
            (path, "interface A {\n  a: string\n  <T>(x: T): T\n}\n", Delete(":3"), "interface A {\n  a: string\n}\n"),
            (path, "interface A {\n  a: 1\n  abstract: 2\n}\n", Delete("A::abstract"), "interface A {\n  a: 1\n}\n"),
            (path, "let a: import(\"a\").B<C>[]\nlet b\n", Delete("a"), "let b\n"),
            (path, "export type * from \"a\"\ninterface A<in out T> {}\nlet b\n", Delete(":1"), "interface A<in out T> {}\nlet b\n"),
        ]);
    }
}

#[test]
#[rustfmt::skip]
fn a_line_finds_a_statement_without_braces_and_it_stays_governed() {
    let c = "void f() {\n  if (x)\n    g();\n  h();\n}\n";
    let go = "func f() {\nL:\n\tfor {\n\t\tg()\n\t}\n}\n";
    check(&[
        ("a.c", c, Update(":3", "a();"), "void f() {\n  if (x)\n    a();\n  h();\n}\n"),
        ("a.cpp", c, Update(":3", "a();\nb();"), "void f() {\n  if (x) {\n    a();\n    b();\n  }\n  h();\n}\n"),
        ("a.cs", c, Delete(":3"), "void f() {\n  if (x) {}\n  h();\n}\n"),
        ("a.ts", "if (x)\n  g()\nelse\n  h()\n", Update(":2", "if (y) a()"), "if (x) {\n  if (y) a()\n}\nelse\n  h()\n"),
        ("a.kt", "fun f() {\n  if (x)\n    g()\n  else\n    h()\n}\n", Update(":5", "a()"), "fun f() {\n  if (x)\n    g()\n  else\n    a()\n}\n"),
        ("a.php", "<?php\nwhile ($x)\n  g();\nh();\n", Delete(":3"), "<?php\nwhile ($x) {}\nh();\n"),
        ("a.go", go, Update(":3", "for x {\n}"), "func f() {\nL:\n\tfor x {\n\t}\n}\n"),
        ("a.go", go, End(":3", "h()"), "func f() {\nL:\n\tfor {\n\t\tg()\n\t\th()\n\t}\n}\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn ruby_markers_stay_where_they_work() {
    check(&[("a.rb", "a\n__END__\ndata\n", End("", "b"), "a\nb\n__END__\ndata\n")]);
    check(&[("a.rb", "def f\n  a\nend\n", End("f", "%w[b\\\nc]"), "def f\n  a\n  %w[b\\\nc]\nend\n")]);
    check_refused(|error| matches!(error, EditError::Syntax(_)), &[
        ("a.rb", "class A\n  def f; end\nend\n", End("A", "=begin\nx\n=end\ndef g; end")),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_if_never_loses_its_endif() {
    let text = "class A {\n#if X\n  [B]\n#endif\n  void F() {}\n  int G() => 1;\n}\n";
    check_refused(|error| matches!(error, EditError::Syntax(_)), &[("a.cs", text, Replace("", "#endif", ""))]);
    check(&[
        ("a.cs", text, Delete("A::F"), "class A {\n  int G() => 1;\n}\n"),
        ("a.cs", text, Update("A::F", "void F() {\n  a();\n}"), &text.replace("{}", "{\n    a();\n  }")),
        ("a.swift", "class A {\n  #if X\n  @objc\n  #endif\n  func f() {}\n  func g() {}\n}\n", Delete("A::f"), "class A {\n  func g() {}\n}\n"),
        ("a.cs", text, Update("A::G", "int G() => 2;"), &text.replace("=> 1", "=> 2")),
        ("a.cs", "class A {\n  int a;\n}\n", Update("A::a", "string a = @\"\n#if\n\";"), "class A {\n  string a = @\"\n#if\n\";\n}\n"),
        ("a.c", "int a;\n", End("", "/*\n#if X\n*/\nint b;"), "int a;\n/*\n#if X\n*/\nint b;\n"),
    ]);
}
