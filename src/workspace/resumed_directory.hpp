#pragma once

#include "workspace/workspace.hpp"
