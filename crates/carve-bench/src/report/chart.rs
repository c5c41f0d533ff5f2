//! Speed-ups beside their goals, as an SVG dot plot on a logarithmic scale.

use super::grid::distinct;

pub(super) struct Dot<'a> {
    pub work: &'a str,
    pub project: &'a str,
    pub speed_up: f64,
    pub goal: f64,
}

/// Told apart by people who cannot tell red from green.
const COLOURS: [&str; 5] = ["#999999", "#0072b2", "#e69f00", "#009e73", "#cc79a7"];
const TICKS: [f64; 8] = [0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0];
const LEFT: f64 = 410.0;
const WIDTH: f64 = 440.0;
const TOP: f64 = 44.0;
const ROW: f64 = 30.0;

fn x_of(speed_up: f64) -> f64 {
    let (least, most) = (TICKS[0], TICKS[TICKS.len() - 1]);
    LEFT + WIDTH * (speed_up.clamp(least, most) / least).log(most / least)
}

pub(super) fn draw(dots: &[Dot]) -> String {
    let works = distinct(dots.iter().map(|it| it.work));
    let projects = distinct(dots.iter().map(|it| it.project));
    let bottom = TOP + ROW * works.len() as f64;
    let mut parts = Vec::new();
    let mut x = 16.0;
    for (project, colour) in projects.iter().zip(COLOURS) {
        parts.push(format!(
            r#"<circle cx="{x}" cy="18" r="4" fill="{colour}"/><text x="{}" y="22">{project}</text>"#,
            x + 9.0
        ));
        x += 32.0 + 6.5 * project.len() as f64;
    }
    parts.push(format!(
        r#"<path d="M{x} 11v14" stroke="black"/><text x="{}" y="22">Goal</text>"#,
        x + 7.0
    ));
    for tick in TICKS {
        let (x, shade) = (x_of(tick), if tick == 1.0 { "#888" } else { "#e4e4e4" });
        parts.push(format!(
            r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{shade}"/><text x="{x:.1}" y="{}" text-anchor="middle">{tick}x</text>"#,
            bottom + 16.0
        ));
    }
    for (top, work) in (0..).map(|row| TOP + ROW * f64::from(row)).zip(works) {
        parts.push(format!(
            r##"<path d="M12 {top}H{}" stroke="#eee"/><text x="12" y="{}">{work}</text>"##,
            LEFT + WIDTH,
            top + 19.0
        ));
        for (lane, (project, colour)) in (0..).zip(projects.iter().zip(COLOURS)) {
            let y = top + 6.0 + 4.5 * f64::from(lane);
            for dot in dots
                .iter()
                .filter(|it| (it.work, it.project) == (work, project))
            {
                parts.push(format!(
                    r#"<path d="M{:.1} {}v5" stroke="black"/><circle cx="{:.1}" cy="{y}" r="4" fill="{colour}"/>"#,
                    x_of(dot.goal),
                    y - 2.5,
                    x_of(dot.speed_up)
                ));
            }
        }
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {} {}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <title>How many times as fast as its peer Carve is</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        LEFT + WIDTH + 30.0,
        bottom + 28.0,
        parts.join("\n")
    )
}
