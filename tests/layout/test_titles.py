from digitizer.layout.plots import find_plots
from digitizer.layout.titles import find_titles
from tests.drawing import new_chart
from tests.layout.scenes import exact_scene


def titles_of(figure):
    for axes in figure.axes:
        axes.plot([1, 3, 5], [12, 31, 24])
    scene = exact_scene(figure)
    return find_titles(scene, find_plots(scene), [])


def test_a_lone_panel_keeps_its_title_and_leaves_notes_in_the_plot_free():
    figure, axes = new_chart()
    axes.set(title="Growth", xlabel="Time (h)", ylabel="Optical density\nat 600 nm")
    axes.text(3.5, 15, "plateau")
    titles = titles_of(figure)
    (plot,) = titles.plots
    assert (titles.title, plot.title, plot.x.axis.title) == (None, "Growth", "Time (h)")
    assert plot.y.axis.title == "Optical density at 600 nm"
    assert [word.text for word in titles.free_words] == ["plateau"]


def test_titles_of_the_whole_figure_serve_every_panel():
    figure, axes = new_chart(2, 2, size=(6, 5), sharex=True, sharey=True)
    for each, title in zip(axes.ravel(), ["North", "East", "South", "West"], strict=True):
        each.set_title(title)
    figure.suptitle("Rainfall by region", size=15)
    figure.supxlabel("Month")
    figure.supylabel("Rain (mm)")
    titles = titles_of(figure)
    assert titles.title == "Rainfall by region"
    assert [plot.title for plot in titles.plots] == ["North", "East", "South", "West"]
    assert {(p.x.axis.title, p.y.axis.title) for p in titles.plots} == {("Month", "Rain (mm)")}


def test_lettered_titles_below_their_panels():
    figure, axes = new_chart(2, 1, size=(4, 5))
    axes[0].set_xlabel("Threads\n(a) Reads")
    axes[1].set_xlabel("Threads\n(b) Writes")
    found = [(p.label, p.title, p.x.axis.title) for p in titles_of(figure).plots]
    assert found == [("a", "(a) Reads", "Threads"), ("b", "(b) Writes", "Threads")]


def test_a_title_inside_the_frame_and_a_letter_at_its_corner():
    figure, axes = new_chart()
    axes.set_ylim(0, 50)
    axes.text(0.5, 0.92, "Steel sample", ha="center", transform=axes.transAxes)
    axes.text(-0.1, 1.03, "B", size=14, weight="bold", transform=axes.transAxes)
    (plot,) = titles_of(figure).plots
    assert (plot.label, plot.title) == ("B", "Steel sample")
