//! What the parameters mean whose names say enough to a model. MCP's list of tools is in every
//! prompt, so it leaves these out; help, OpenAPI and the reference have them.

pub(crate) fn meaning(parameter: &str) -> Option<&'static str> {
    Some(match parameter {
        "node_id" => "The ID of a node, file or folder",
        "parent_id" | "dest_parent_id" => "The ID of what is to hold it",
        "scope" => "ID to search within",
        "snippet" => "Source text, at any indentation",
        "language" => "A language's name, such as python",
        "expected_hash" => "From inspect",
        "pattern" => "In the syntax named above",
        "depth" => "How many levels to list",
        "levels" => "How many to list, the node included",
        "include_source" => "Add each node's source",
        "include_references" => "Add the IDs of what it uses and what uses it",
        "include_diff" => "Add each change's diff",
        "traceback" => "The output, as it was printed",
        "new_name" => "The name alone, with no path",
        "name" => "Of 1 to 200 bytes",
        "path" | "output_path" => "From the workspace root",
        "operations" | "steps" => "Each is {tool, kwargs}",

        "limit" => "The most items to give",
        "offset" => "How many items to pass over",
        "dry_run" => "Say what would happen, and do nothing",
        "prompt" => "What was asked for, for the history",
        "model" => "Who made the change, for the history",
        "notes" => "Anything else for the history",

        "window" => "From desktop_list_windows",
        "element" | "to_element" => "From desktop_observe",
        "x" | "to_x" => "Pixels from the left of the window's picture",
        "y" | "to_y" => "Pixels from its top",
        "title_contains" => "Part of the title, in any case",
        "pid" => "Only this process's windows",
        "query" => "Part of a name, value or title, or a role",
        "button" => "The mouse button",
        "direction" => "Which way",
        "text" => "Any Unicode, on any keyboard layout",
        "value" => "Also takes a number or a boolean",
        "app" => "Its name under [apps]",
        "unsafe_ok" => "Allow a destructive control, such as Delete",
        _ => return None,
    })
}
